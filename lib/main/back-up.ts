import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Database } from "@/db/database";
import { tablesOf } from "@/db/dump/catalog";
import { freeze } from "@/db/dump/read-rows";
import { appliedMigrations, knownMigrations } from "@/db/migrate";
import { IntentlogError } from "@/lib/core/errors";
import { auditBackup } from "@/lib/features/backup/begin-backup";
import { BACKUP_FORMAT, type Entry, encodeBackup, type Header, type Totals } from "@/lib/features/backup/format";
import { readStore } from "@/lib/features/backup/read-store";
import { snapshotFolder, whileBackingUp } from "@/lib/features/backup/under-way";
import { newId } from "@/lib/server/crypto";
import { keyFileText } from "@/lib/server/key-file";
import { requireKeys } from "@/lib/server/keys";
import type { Settings } from "@/lib/server/settings";
import { liveServer } from "./live-server";
import { contextOver, migrationsFolder, openDatabase, openEmbeddedAt } from "./open-context";
import { dropSnapshot, lockForBackup } from "./snapshot";

export interface BackupOptions {
  withKeys: boolean;
  write(bytes: AsyncIterable<Uint8Array>): Promise<void>;
  /** Has the running server copy its embedded database. */
  askForSnapshot(): Promise<unknown>;
}

export type BackupSummary = Totals & { takenAt: string };

const noStore = (where: string): IntentlogError => new IntentlogError("not_found", `There is no store in ${where}.`);

async function dump(db: Database, settings: Settings, { withKeys, write }: BackupOptions): Promise<BackupSummary> {
  const totals = { runs: 0, rows: 0, objects: 0, missingObjects: 0 };
  const takenAt = new Date().toISOString();
  await db.transaction(async (tx) => {
    const tables = await freeze(tx);
    // Read after the snapshot has begun, so that they know every key that signed something in it.
    const keys = withKeys ? keyFileText((await requireKeys(tx, settings)).file) : null;
    const migrations = await appliedMigrations(tx);
    async function* items(): AsyncGenerator<Header | Entry> {
      yield { intentlogBackup: BACKUP_FORMAT, id: newId(), takenAt, migrations, keys };
      yield* readStore(tx, tables, settings, totals);
    }
    await write(encodeBackup(items()));
  });
  return { takenAt, ...totals };
}

/** It never migrates, so it can be run before an upgrade. An older store is therefore not written to at all. */
async function dumpInPlace(settings: Settings, options: BackupOptions): Promise<BackupSummary> {
  const db = await openDatabase(settings);
  try {
    if (!(await tablesOf(db)).some(({ name }) => name === "migrations")) throw noStore("this database");
    const isCurrent = (await appliedMigrations(db)).join() === knownMigrations(migrationsFolder()).join();
    if (isCurrent) await auditBackup(await contextOver(db, settings), { kind: "operator", id: "local" });
    return await whileBackingUp(db, () => dump(db, settings, options));
  } finally {
    await db.close();
  }
}

/** Writes the store as of one moment, whether or not a server is running on it. */
export async function backUp(settings: Settings, options: BackupOptions): Promise<BackupSummary> {
  if (settings.databaseUrl) return dumpInPlace(settings, options);
  if (!existsSync(join(settings.dataDir, "database"))) throw noStore(settings.dataDir);
  const unlock = lockForBackup(settings);
  if (!unlock) throw new IntentlogError("conflict", "Another backup of this store is under way.");
  try {
    dropSnapshot(settings);
    if (!(await liveServer(settings.dataDir))) return await dumpInPlace(settings, options);
    await options.askForSnapshot();
    const copy = await openEmbeddedAt(snapshotFolder(settings));
    return await dump(copy, settings, options).finally(() => copy.close());
  } finally {
    dropSnapshot(settings);
    unlock();
  }
}
