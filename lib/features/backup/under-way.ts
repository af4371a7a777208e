import { existsSync } from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { type Database, lockUntilCommit } from "@/db/database";
import { prepareLongTransaction } from "@/db/dump/read-rows";
import type { Context } from "@/lib/server/context";
import type { Settings } from "@/lib/server/settings";

/** Where a server puts a copy of its embedded database, for as long as a backup reads it. */
export const snapshotFolder = ({ dataDir }: Settings): string => join(dataDir, "snapshot");

/** Whatever starts a snapshot inside `work` can count on the objects that it refers to. */
export function whileBackingUp<Result>(db: Database, work: () => Promise<Result>): Promise<Result> {
  if (db.kind === "embedded") return work();
  return db.transaction(async (tx) => {
    await prepareLongTransaction(tx);
    await lockUntilCommit(tx, "backup");
    return work();
  });
}

/**
 * Ask after finding that objects have no reference, and before deleting them.
 * If no backup is under way then, none that starts later can see a reference to them.
 */
export async function isBackingUp({ db, settings }: Context): Promise<boolean> {
  if (db.kind === "embedded") return existsSync(snapshotFolder(settings));
  const [lock] = await db.rows<{ isFree: boolean }>(
    sql`select pg_try_advisory_xact_lock_shared(hashtextextended('intentlog:backup', 0)) as "isFree"`,
  );
  return !lock?.isFree;
}
