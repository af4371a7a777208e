import { type SQL, sql } from "drizzle-orm";
import { type Db, rowSet } from "@/db/database";
import { contents } from "@/db/schema/content";
import type { ContentRef } from "@/lib/core/content/ref";
import { type Digest, digestHex, digestOf, isDigest } from "@/lib/core/crypto";
import { endOf } from "@/lib/core/retention";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import { HOLDING_COLUMNS, type Holder, type Holding, judge } from "./holdings";
import { contentBucket, inParallel } from "./objects";
import { type Reference, standings } from "./references";

// Every read of content's bytes goes through this file. Callers authorise and audit.

async function readLive(
  ctx: Context,
  db: Db,
  holders: readonly Holder[],
  where: SQL | undefined,
): Promise<(Holding & { bytes: Uint8Array })[]> {
  if (holders.length === 0) return [];
  const rows = await db.orm
    .select({ ...HOLDING_COLUMNS, bytes: contents.bytes })
    .from(contents)
    .where(where);
  const live = (await judge(ctx, db, holders, rows)).filter(({ isLive }) => isLive);
  const remote = live.filter(({ object }) => object !== null);
  if (remote.length > 0) {
    await inParallel(remote, async (row) => {
      row.bytes = (await contentBucket(ctx).get(row.object as string)) ?? null;
    });
  }
  return live.filter(
    (row): row is typeof row & { bytes: Uint8Array } => !!row.bytes && digestOf(row.bytes, sha256) === row.digest,
  );
}

/** Those of the digests that the run still holds under any reference, and whose bytes match. */
export async function liveBytes(
  ctx: Context,
  db: Db,
  holder: Holder,
  digests: readonly Digest[],
): Promise<Map<Digest, Uint8Array>> {
  const wanted = [...new Set(digests)].map((digest) => ({ holder, digest }));
  const live = await livePieces(ctx, db, wanted);
  return new Map(live.map(({ digest, bytes }) => [digest, bytes]));
}

type Wanted = readonly { holder: Holder; digest: Digest }[];

/** Any pieces of content from many runs of one project. */
function livePieces(ctx: Context, db: Db, wanted: Wanted): ReturnType<typeof readLive> {
  // An altered record may hold anything where a digest should be.
  const pairs = wanted.flatMap(({ holder, digest }) =>
    isDigest(String(digest)) ? [{ chain: holder.chain.id, digest: digestHex(digest) }] : [],
  );
  const where = sql`ctid = any(array(select found.ctid from ${rowSet(pairs, "chain bigint, digest text")}, lateral (
    select ctid from contents where (chain, digest) = (r.chain, decode(r.digest, 'hex')) offset 0) found))`;
  return readLive(ctx, db, [...new Set(wanted.map(({ holder }) => holder))], where);
}

/** One piece of content from each of many runs of one project, by chain id. */
export async function liveBytesAcross(ctx: Context, db: Db, wanted: Wanted): Promise<Map<number, Uint8Array>> {
  return new Map((await livePieces(ctx, db, wanted)).map(({ chain, bytes }) => [chain, bytes]));
}

export interface LiveReference {
  bytes: Uint8Array;
  /** When it stops being live, unless the policy, a hold or an erasure changes that. */
  untilMs: number;
}

/** Those of these references, in runs of one project, that are inside their own windows. Keys are the very objects. */
export async function liveReferences(
  ctx: Context,
  db: Db,
  references: readonly Reference[],
): Promise<Map<ContentRef, LiveReference>> {
  const wanted = references.map(({ holder, ref }) => ({ holder, digest: ref.digest }));
  const found = await standings(ctx, db, references, await livePieces(ctx, db, wanted));
  const live = new Map<ContentRef, LiveReference>();
  for (const [index, { ref }] of references.entries()) {
    const row = found[index];
    if (row?.isLive) live.set(ref, { bytes: row.bytes, untilMs: endOf(row.expiry) });
  }
  return live;
}
