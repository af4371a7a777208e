import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { contents } from "@/db/schema/content";
import { CONTENT_CLASSES, type ContentClass } from "@/lib/core/content/fields";
import type { ContentRef, ContentState } from "@/lib/core/content/ref";
import type { Digest } from "@/lib/core/crypto";
import { ownExpiry } from "@/lib/core/governance/piece-expiry";
import { type ErasureTerm, erasureOf, isHeld, type Terms } from "@/lib/core/governance/terms";
import { type Expiry, endOf } from "@/lib/core/retention";
import type { RunState } from "@/lib/core/run/state";
import { loadTerms } from "@/lib/features/retention/load-terms";
import { digestArray } from "@/lib/features/retention/scopes";
import type { Context } from "@/lib/server/context";
import { prolong } from "./prolong";

/** A run, or with no state an audit chain, as the holder of content. */
export interface Holder {
  chain: { id: number; project: string };
  state: RunState | null;
}

export type HoldingRow = Omit<typeof contents.$inferSelect, "bytes" | "objectSize"> & { size: number | null };

/** What a run holds under one digest and class. */
export interface Holding extends HoldingRow {
  contentClass: ContentClass;
  hasBytes: boolean;
  expiry: Expiry | null;
  erasure: ErasureTerm | null;
  /** Expiry and erasure apply from their moment on, whether or not the bytes have been removed yet. */
  isLive: boolean;
  terms: Terms;
}

export const digestIn = (digests: readonly Digest[]): SQL => sql`${contents.digest} = any(${digestArray(digests)})`;

/** Null where a row holds no bytes. */
export const STORED_SIZE = sql<number | null>`coalesce(octet_length(contents.bytes), contents.object_size)`;

export const HOLDING_COLUMNS = {
  chain: contents.chain,
  digest: contents.digest,
  class: contents.class,
  position: contents.position,
  receivedAt: contents.receivedAt,
  tool: contents.tool,
  object: contents.object,
  size: STORED_SIZE,
};

export function holdingOf<Row extends HoldingRow>(row: Row, { state }: Holder, terms: Terms, now: Date): Row & Holding {
  const { position, receivedAt, tool } = row;
  const contentClass = CONTENT_CLASSES[row.class] ?? "observations";
  const expiry = ownExpiry(terms, state, { contentClass, position, receivedAt, tool });
  const erasure = erasureOf(terms, row);
  const hasBytes = row.size !== null;
  const isLive = hasBytes && !erasure && now.getTime() < endOf(expiry);
  // A spread that adds members is many times slower on Node 20.
  return Object.assign({}, row, { contentClass, hasBytes, expiry, erasure, isLive, terms });
}

/** How rows of these holders, all of one project, stand now. */
export async function judge<Row extends HoldingRow>(
  ctx: Context,
  db: Db,
  holders: readonly Holder[],
  rows: readonly Row[],
): Promise<(Row & Holding)[]> {
  if (rows.length === 0) return [];
  const digests = rows.map(({ digest }) => digest);
  const terms = await loadTerms(db, holders, digests);
  const byChain = new Map(holders.map((holder) => [holder.chain.id, holder]));
  const now = ctx.now();
  const holdings = rows.map((row) =>
    holdingOf(row, byChain.get(row.chain) as Holder, terms.get(row.chain) as Terms, now),
  );
  await prolong(db, holders, holdings, now);
  return holdings;
}

export async function holdingsOf(ctx: Context, db: Db, holder: Holder, digests: readonly Digest[]): Promise<Holding[]> {
  if (digests.length === 0) return [];
  const where = and(eq(contents.chain, holder.chain.id), digestIn(digests));
  return judge(ctx, db, [holder], await db.orm.select(HOLDING_COLUMNS).from(contents).where(where));
}

const iso = (ms: number): string => new Date(ms).toISOString();

/** Bytes that the record says were stored, and that are gone with no expiry or erasure to account for it, are missing. */
export function stateOf(ref: Pick<ContentRef, "withheld">, holding: Holding | undefined, now: Date): ContentState {
  if (!holding) return { state: "missing" };
  const { expiry, erasure, terms } = holding;
  if (holding.isLive) {
    const until = expiry && iso(expiry.atMs);
    return isHeld(terms) ? { state: "available", until, held: true } : { state: "available", until };
  }
  const neverStored = holding.hasBytes ? undefined : ref.withheld;
  if (erasure && (!neverStored || neverStored === "erased")) {
    return { state: "erased", at: iso(erasure.atMs), by: erasure.by, erasure: erasure.id };
  }
  if (neverStored) return { state: "never_stored", why: neverStored };
  if (!expiry || Math.max(now.getTime(), terms.sweptToMs) < expiry.atMs) return { state: "missing" };
  return { state: "expired", at: iso(expiry.atMs), policyVersion: expiry.policyVersion };
}
