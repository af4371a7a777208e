import { type Database, lockUntilCommit } from "@/db/database";
import { tablesOf } from "@/db/dump/catalog";
import { prepareLongTransaction } from "@/db/dump/read-rows";
import { knownMigrations, migrate } from "@/db/migrate";
import { IntentlogError } from "@/lib/core/errors";
import { validate } from "@/lib/core/validate";
import { operatorActor } from "@/lib/features/access/authenticate";
import { damagedBackup, decodeBackup, newerBackup } from "@/lib/features/backup/format";
import { loadTables } from "@/lib/features/backup/load-tables";
import { claimPrefix, finishPlacing, placeObjects, RESTORE_MARK } from "@/lib/features/backup/place-content";
import { keysToRestore } from "@/lib/features/backup/restore-keys";
import { contentBucket } from "@/lib/features/content/objects";
import { reapplyErasure } from "@/lib/features/erasure/reapply-erasure";
import { bringLogUpToDate } from "@/lib/features/log/keep-log";
import { recordRestore, restoreRequest } from "@/lib/features/log/restore-log";
import { fetchSavedNotes } from "@/lib/features/log/targets";
import type { Context } from "@/lib/server/context";
import { createPrivateFile, ensureDataDir } from "@/lib/server/data-dir";
import { readKeyText } from "@/lib/server/key-file";
import type { Settings } from "@/lib/server/settings";
import type { BackupSummary } from "./back-up";
import { liveServer } from "./live-server";
import { contextOver, migrationsFolder, openDatabase } from "./open-context";

export interface RestoreOptions {
  reason: string;
  acceptDamage?: boolean;
  /** Of erasures, which are applied before anyone can read the store. */
  certificates: readonly unknown[];
}

export type RestoreSummary = BackupSummary & { restore: number; erasures: number };
type Backup = Awaited<ReturnType<typeof decodeBackup>>;

async function reapply(ctx: Context, certificates: readonly unknown[]): Promise<number> {
  let applied = 0;
  for (const certificate of certificates) {
    const actor = await operatorActor(ctx, { preferred: Object(certificate).project });
    if ((await reapplyErasure(ctx, actor, { certificate })).isNew) applied++;
  }
  return applied;
}

/** All of it happens in the one transaction `tx`, so that the target is either empty or whole and on record. */
async function fill(
  tx: Database,
  settings: Settings,
  backup: Backup,
  options: RestoreOptions,
): Promise<RestoreSummary> {
  const { header, read } = backup;
  const { certificates, ...request } = options;
  await prepareLongTransaction(tx);
  await lockUntilCommit(tx, "migrate");
  if ((await tablesOf(tx)).length > 0) {
    const advice = settings.databaseUrl
      ? "DATABASE_URL to a new, empty database"
      : "INTENTLOG_DATA_DIR to a new folder";
    throw new IntentlogError("conflict", `The database is not empty, and a restore replaces nothing. Set ${advice}.`);
  }
  const keys = keysToRestore(settings, header.keys);
  await migrate(tx, migrationsFolder(), header.migrations.length);
  await loadTables(tx, read);
  await migrate(tx, migrationsFolder());

  const ctx = await contextOver(tx, { ...settings, keys });
  if (settings.contentStore) await claimPrefix(ctx, header.id);
  let entry = await read();
  for (; entry.type === "objects"; entry = await read()) await placeObjects(ctx, entry.objects);
  if (entry.type !== "end") throw damagedBackup();
  await finishPlacing(ctx, header.id);

  const unreadable = await fetchSavedNotes(ctx);
  if (unreadable) throw new IntentlogError("unavailable", `The tree head in S3 could not be read. ${unreadable}`);
  const { restore } = await recordRestore(ctx, await operatorActor(ctx, {}), request);
  const erasures = await reapply(ctx, certificates);
  if (readKeyText(settings) === undefined) createPrivateFile(settings.keysFile, keys);
  return { takenAt: header.takenAt, ...entry.totals, restore, erasures };
}

/** Makes a store out of a backup, in an empty database. No store is open until then, so this is no API call. */
export async function restore(
  settings: Settings,
  file: AsyncIterable<Uint8Array>,
  options: RestoreOptions,
): Promise<RestoreSummary> {
  validate(restoreRequest, { reason: options.reason });
  const backup = await decodeBackup(file);
  const known = knownMigrations(migrationsFolder());
  if (backup.header.migrations.some((hash, number) => hash !== known[number])) throw newerBackup();
  if (await liveServer(settings.dataDir)) {
    throw new IntentlogError("conflict", `A server is running on ${settings.dataDir}. Stop it, or use another folder.`);
  }
  ensureDataDir(settings.dataDir);
  const db = await openDatabase(settings);
  try {
    const summary = await db.transaction((tx) => fill({ ...db, ...tx }, settings, backup, options));
    const ctx = await contextOver(db, settings);
    if (settings.contentStore) await contentBucket(ctx).remove([RESTORE_MARK]);
    await bringLogUpToDate(ctx);
    return summary;
  } finally {
    await db.close();
  }
}
