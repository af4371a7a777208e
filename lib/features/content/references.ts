import type { Db } from "@/db/database";
import { type ContentField, contentFields } from "@/lib/core/content/fields";
import { latestExpiry, toolsMatter } from "@/lib/core/governance/piece-expiry";
import type { LedgerRecord } from "@/lib/core/ledger/record";
import { endOf } from "@/lib/core/retention";
import type { Context } from "@/lib/server/context";
import { RESTART_MS } from "./content-writes";
import { type Holder, type Holding, holdingOf } from "./holdings";
import { type ToolFinder, toolFinder } from "./tool-finder";

/** One place in one record that names content. Many can share a row of bytes, and each has a window of its own. */
export interface Reference extends ContentField {
  holder: Holder;
  record: LedgerRecord;
}

export const referencesOf = (holder: Holder, records: readonly LedgerRecord[]): Reference[] =>
  records.flatMap((record) => contentFields(record.event).map((field) => Object.assign(field, { holder, record })));

async function toolFinders(db: Db, references: readonly Reference[]): Promise<Map<number, ToolFinder>> {
  const finders = new Map<number, ToolFinder>();
  for (const chain of new Set(references.map(({ holder }) => holder.chain.id))) {
    const records = references.flatMap(({ holder, record }) => (holder.chain.id === chain ? record : []));
    finders.set(chain, await toolFinder(db, chain, records));
  }
  return finders;
}

/** A row counts from when its bytes last came. A reference goes by its own window, and never outlasts the row. */
function narrowed<Row extends Holding>(row: Row, reference: Reference, tool: string | null, now: Date): Row {
  const { holder, record, ref } = reference;
  const receivedMs = Date.parse(record.receivedAt);
  const countedFrom = (ms: number): Holding =>
    holdingOf({ ...row, position: record.position, receivedAt: new Date(ms), tool }, holder, row.terms, now);
  const own = countedFrom(receivedMs);
  // It may have gone by a row that was up to an hour older. If that had ended when the bytes came again, so has it.
  const rowMs = row.receivedAt.getTime();
  const older = record.position < row.position ? countedFrom(receivedMs - RESTART_MS).expiry : null;
  const displaced = older && older.atMs <= rowMs ? { ...older, atMs: rowMs } : null;
  const [first = null] = [own.expiry, displaced, latestExpiry(row.terms, row)]
    .filter((end) => end !== null)
    .sort((a, b) => a.atMs - b.atMs);
  const isOpen = now.getTime() < endOf(first);
  const expiry = isOpen && !row.isLive ? row.expiry : first;
  // A bare digest may stand for bytes that the run holds. What was refused stays refused.
  const hasBytes = row.hasBytes && (ref.withheld ?? "digest_only") === "digest_only";
  const isLive = hasBytes && row.isLive && own.isLive && isOpen && !displaced;
  return { ...row, expiry, erasure: own.erasure ?? row.erasure, hasBytes, isLive };
}

/** How each reference stands, given the rows with their digests. */
export async function standings<Row extends Holding>(
  ctx: Context,
  db: Db,
  references: readonly Reference[],
  rows: readonly Row[],
): Promise<(Row | undefined)[]> {
  const byKey = new Map(rows.map((row) => [`${row.chain}/${row.contentClass}/${row.digest}`, row]));
  const rowOf = ({ holder, contentClass, ref }: Reference): Row | undefined =>
    byKey.get(`${holder.chain.id}/${contentClass}/${ref.digest}`);
  const isShared = (one: Reference): boolean => rowOf(one)?.position !== one.record.position;
  // A row that is kept for another tool's reference has outlived the one under which it is filed.
  const byTool = rows[0] !== undefined && toolsMatter(rows[0].terms);
  const finders = await toolFinders(db, byTool ? references.filter(isShared) : []);
  const now = ctx.now();
  return references.map((one) => {
    const row = rowOf(one);
    if (!row) return undefined;
    if (!isShared(one)) return byTool ? narrowed(row, one, row.tool, now) : row;
    return narrowed(row, one, finders.get(one.holder.chain.id)?.(one.record, one.field) ?? null, now);
  });
}
