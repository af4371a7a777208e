import { sql } from "drizzle-orm";
import { type Db, rowSet } from "@/db/database";
import { isLostRace } from "@/db/failures";
import type { Filled } from "@/db/write-together";
import type { ContentBody } from "@/lib/core/content/encode";
import type { Chain } from "@/lib/features/ledger/chains";
import type { Context } from "@/lib/server/context";
import { type ContentRow, contentRows, type NewContents, rowWrites } from "./content-writes";
import { contentBucket, inParallel, newKey } from "./objects";

/**
 * Moves the rows' bodies to S3, and gives the new keys. Bytes that a run already holds stay where they are:
 * whatever removes them raises the run's revision, which fails this commit.
 */
async function upload(ctx: Context, db: Db, chains: readonly Chain[], rows: readonly ContentRow[]): Promise<string[]> {
  const withBody = rows.filter(({ body }) => body !== undefined);
  const wanted = withBody.map(({ chain, digest, class: index }, row) => ({ row, chain, digest, class: index }));
  const held = await db.rows<{ row: number; object: string | null }>(sql`
    select "row", object from ${rowSet(wanted, '"row" int, chain bigint, digest text, class smallint')},
      lateral (select object from contents where (chain, digest, class) = (r.chain, decode(r.digest, 'hex'), r.class)
        and (bytes is not null or object is not null) offset 0) found`);
  const places = new Map(held.map(({ row, object }) => [row, object]));
  const byId = new Map(chains.map((chain) => [chain.id, chain]));

  const uploads: { key: string; body: ContentBody }[] = [];
  for (const [index, row] of withBody.entries()) {
    const place = places.get(index);
    if (place === null) continue;
    row.object = place ?? newKey(byId.get(row.chain) as Chain, row.digest);
    if (!place) uploads.push({ key: row.object, body: row.body as ContentBody });
    row.body = undefined;
  }
  await inParallel(uploads, ({ key, body }) => contentBucket(ctx).put(key, body));
  return uploads.map(({ key }) => key);
}

/** Gives `commit` the writes that store these records' content. On S3 the bytes are durable by then. */
export async function storeContent(
  ctx: Context,
  db: Db,
  changes: readonly { chain: Chain; added: readonly NewContents[] }[],
  commit: (writes: Filled[]) => Promise<void>,
): Promise<void> {
  const rows = contentRows(changes.flatMap(({ added }) => added));
  if (!ctx.settings.contentStore) return commit(rowWrites(rows));

  const chains = changes.map(({ chain }) => chain);
  const keys = await upload(ctx, db, chains, rows);
  try {
    await commit(rowWrites(rows));
  } catch (error) {
    // After any other failure the commit may have gone through. What is left then, the search for orphans finds.
    if (isLostRace(error)) await contentBucket(ctx).remove(keys);
    throw error;
  }
}
