import { sql } from "drizzle-orm";
import { arrayOf, rowSet } from "@/db/database";
import { inBatches } from "@/db/dump/read-rows";
import { projects } from "@/db/schema/projects";
import { IntentlogError } from "@/lib/core/errors";
import { contentBucket, inParallel, keyPrefix } from "@/lib/features/content/objects";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import { REQUEST_WEIGHT } from "./read-store";

// Here `ctx.db` is the restore's one transaction. Content goes where this store keeps it, wherever it came from.

/** Names the backup whose restore has begun under a prefix, so that only that one may be tried again there. */
export const RESTORE_MARK = "restoring";

/** Two databases on one prefix would each delete the other's objects. */
export async function claimPrefix(ctx: Context, backupId: string): Promise<void> {
  const bucket = contentBucket(ctx);
  if (Buffer.from((await bucket.get(RESTORE_MARK)) ?? "").toString() === backupId) return;
  for (const { id } of await ctx.db.orm.select().from(projects)) {
    if ((await bucket.list(`${id}/`)).objects.length === 0) continue;
    const advice = "Set INTENTLOG_CONTENT_STORE to a new prefix: the backup has all the content.";
    throw new IntentlogError("conflict", `${ctx.settings.contentStore} already holds this store's objects. ${advice}`);
  }
  await bucket.put(RESTORE_MARK, backupId);
}

export async function placeObjects(ctx: Context, objects: readonly { key: string; base64: string }[]): Promise<void> {
  if (ctx.settings.contentStore) {
    await inParallel(objects, ({ key, base64 }) => contentBucket(ctx).put(key, Buffer.from(base64, "base64")));
    return;
  }
  await ctx.db.rows(sql`update contents set bytes = decode(base64, 'base64'), object = null, object_size = null
    from ${rowSet(objects, "key text, base64 text")}
    where object = key and object = any(${arrayOf(
      objects.map(({ key }) => key),
      "text",
    )})`);
}

interface Piece {
  place: string;
  project: string;
  ref: string;
  digest: string;
  class: number;
  bytes: Uint8Array;
}

async function moveToBucket(ctx: Context, backupId: string): Promise<void> {
  const inDatabase = sql`select contents.ctid::text, octet_length(bytes) + ${REQUEST_WEIGHT}
    from contents join runs using (chain) where bytes is not null`;
  for await (const places of inBatches(ctx.db, inDatabase)) {
    const inBatch = sql`contents.ctid = any(${arrayOf(places, "text")}::tid[])`;
    const pieces = await ctx.db.rows<Piece>(sql`
      select contents.ctid::text as place, project, ref, encode(digest, 'hex') as digest, class, bytes
      from contents join chains on chains.id = chain where ${inBatch}`);
    const moved = await inParallel(pieces, async (piece) => {
      // The same at each try, so that a second one leaves no strays.
      const key = keyPrefix(piece, piece.digest) + sha256(`${backupId}/${piece.class}/${piece.digest}`).slice(0, 16);
      await contentBucket(ctx).put(key, piece.bytes);
      return { place: piece.place, key };
    });
    await ctx.db.rows(sql`update contents set object = key, object_size = octet_length(bytes), bytes = null
      from ${rowSet(moved, "place tid, key text")} where contents.ctid = place and ${inBatch}`);
  }
}

export async function finishPlacing(ctx: Context, backupId: string): Promise<void> {
  // These were waiting to be deleted from the old bucket, and were never copied.
  await ctx.db.rows(sql`delete from doomed_objects`);
  if (ctx.settings.contentStore) await moveToBucket(ctx, backupId);
  else await ctx.db.rows(sql`update contents set object = null, object_size = null where object is not null`);
}
