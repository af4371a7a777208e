import type { Db } from "@/db/database";
import { type ContentField, contentFields } from "@/lib/core/content/fields";
import type { LedgerRecord } from "@/lib/core/ledger/record";
import { recordsOfSteps } from "@/lib/features/ledger/read-records";
import type { Context } from "@/lib/server/context";
import { RESTART_MS } from "./content-writes";
import { type Holder, type Holding, holdingOf } from "./holdings";

/** One place in one record that names content. Many can share a row of bytes, and each has a window of its own. */
export interface Reference extends ContentField {
  holder: Holder;
  record: LedgerRecord;
}

export const referencesOf = (holder: Holder, records: readonly LedgerRecord[]): Reference[] =>
  records.flatMap((record) => contentFields(record.event).map((field) => ({ ...field, holder, record })));

function stepOf({ field, record: { event } }: Reference): number | undefined {
  return (field === "args" || field === "result") && "step" in event ? event.step : undefined;
}

/** Gives a function that names the tool whose arguments or result one of these references is. */
async function toolFinder(db: Db, references: readonly Reference[]): Promise<(one: Reference) => string | undefined> {
  const tools = new Map<string, string>();
  for (const chain of new Set(references.map(({ holder }) => holder.chain.id))) {
    const steps = references.flatMap((one) => (one.holder.chain.id === chain ? (stepOf(one) ?? []) : []));
    for (const { event } of steps.length > 0 ? await recordsOfSteps(db, chain, steps) : []) {
      if ("tool" in event) tools.set(`${chain}/${event.step}`, event.tool);
    }
  }
  return (one) => tools.get(`${one.holder.chain.id}/${stepOf(one)}`);
}

/** A row counts from when its bytes last came. Any other reference to them ends with the row, or before it. */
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
  const [expiry = null] = [own.expiry, displaced, row.expiry]
    .filter((end) => end !== null)
    .sort((a, b) => a.atMs - b.atMs);
  // A bare digest may stand for bytes that the run holds. What was refused stays refused.
  const hasBytes = row.hasBytes && (ref.withheld ?? "digest_only") === "digest_only";
  const isLive = hasBytes && row.isLive && own.isLive && !displaced;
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
  const toolsMatter = rows[0]?.terms.history.some(({ exceptions }) => exceptions.length > 0);
  const toolOf = await toolFinder(db, toolsMatter ? references.filter(isShared) : []);
  const now = ctx.now();
  return references.map((one) => {
    const row = rowOf(one);
    return row && isShared(one) ? narrowed(row, one, toolOf(one) ?? null, now) : row;
  });
}
