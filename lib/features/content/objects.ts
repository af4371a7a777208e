import { Readable } from "node:stream";
import { inArray, type SQL, sql } from "drizzle-orm";
import { arrayOf, type Db } from "@/db/database";
import { doomedObjects } from "@/db/schema/content";
import { IntentlogError } from "@/lib/core/errors";
import { isBackingUp } from "@/lib/features/backup/under-way";
import type { Chain } from "@/lib/features/ledger/chains";
import type { Context } from "@/lib/server/context";
import { newId } from "@/lib/server/crypto";
import { Bucket, KEYS_A_REQUEST } from "@/lib/server/s3";
import type { Settings } from "@/lib/server/settings";

const REQUESTS_AT_ONCE = 32;

type Place = Pick<Chain, "project" | "ref">;

export function openContentBucket({ contentStore, s3 }: Settings): Bucket {
  if (contentStore) return new Bucket(contentStore, s3);
  throw new IntentlogError("store_unusable", "Some content is in S3, but INTENTLOG_CONTENT_STORE is not set.");
}

export const contentBucket = (ctx: Context): Bucket =>
  ctx.shared("content-bucket", () => openContentBucket(ctx.settings));

export function inParallel<Item, Result>(
  items: readonly Item[],
  request: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  return Readable.from(items).map(request, { concurrency: REQUESTS_AT_ONCE }).toArray();
}

/** What the keys of a run's objects start with, or of those with one digest, given in hex. */
export const keyPrefix = ({ project, ref }: Place, digest = ""): string => `${project}/${ref}/${digest.slice(0, 8)}`;

/** A key is never used twice, so a deletion that arrives late cannot take bytes that were stored since. */
export const newKey = (place: Place, digest: string): string => keyPrefix(place, digest) + newId();

export async function unreferenced(db: Db, keys: readonly string[]): Promise<string[]> {
  const rows = await db.rows<{ key: string }>(sql`select key from unnest(${arrayOf(keys, "text")}) key
    where not exists (select from contents where object = key)`);
  return rows.map(({ key }) => key);
}

/** Notes objects for deletion, in the transaction that drops the last reference to them. `rows` selects `key, chain`. */
export async function doom(tx: Db, rows: SQL): Promise<void> {
  await tx.rows(sql`insert into doomed_objects (key, chain) ${rows} on conflict do nothing`);
}

/** Dooms what failed commits have left under a run. The caller has locked it and raises its revision. */
export async function doomStrays(ctx: Context, tx: Db, chain: Chain, digest?: string): Promise<void> {
  if (!ctx.settings.contentStore) return;
  for (let after: string | undefined, more = true; more; ) {
    const page = await contentBucket(ctx).list(keyPrefix(chain, digest), after);
    const keys = page.objects.map(({ key }) => key);
    await doom(tx, sql`select unnest(${arrayOf(await unreferenced(tx, keys), "text")}), ${chain.id}::bigint`);
    [after, more] = [keys.at(-1), page.more];
  }
}

/** Deletes one batch of doomed objects, and says whether more may be waiting. */
export async function deleteDoomed(ctx: Context, where?: SQL): Promise<boolean> {
  const doomed = await ctx.db.orm.select().from(doomedObjects).where(where).limit(KEYS_A_REQUEST);
  if (doomed.length === 0 || (await isBackingUp(ctx))) return false;
  const keys = doomed.map(({ key }) => key);
  await contentBucket(ctx).remove(keys);
  await ctx.db.orm.delete(doomedObjects).where(inArray(doomedObjects.key, keys));
  return keys.length === KEYS_A_REQUEST;
}
