import { join } from "node:path";
import type { Database } from "@/db/database";
import { rootCause } from "@/db/failures";
import { migrate } from "@/db/migrate";
import { IntentlogError } from "@/lib/core/errors";
import type { Context } from "@/lib/server/context";
import { ensureDataDir } from "@/lib/server/data-dir";
import { loadKeys } from "@/lib/server/keys";
import { createLog } from "@/lib/server/log";
import { packageRoot, type Settings } from "@/lib/server/settings";
import { DERIVED } from "./derived";
import { lockDataDir } from "./locks";
import { dropAbandonedSnapshot } from "./snapshot";

export async function openEmbeddedAt(directory: string): Promise<Database> {
  const { openEmbeddedDatabase } = await import("@/db/open-embedded");
  return openEmbeddedDatabase(directory, join(packageRoot(), "dist/embedded/worker.js"));
}

export async function openDatabase({ databaseUrl, dataDir }: Settings): Promise<Database> {
  if (databaseUrl) {
    const { openServerDatabase } = await import("@/db/open-server");
    return openServerDatabase(databaseUrl).catch((error: unknown) => {
      const { message, code } = rootCause(error);
      throw new IntentlogError("unavailable", `The database at DATABASE_URL cannot be opened: ${message || code}`);
    });
  }
  const unlock = lockDataDir(dataDir);
  try {
    const db = await openEmbeddedAt(join(dataDir, "database"));
    return { ...db, close: () => db.close().finally(unlock) };
  } catch (error) {
    unlock();
    throw error;
  }
}

export const migrationsFolder = (): string => join(packageRoot(), "db", "migrations");

/** A context over a database that is open and up to date. */
export async function contextOver(db: Database, settings: Settings, now = (): Date => new Date()): Promise<Context> {
  const keys = await loadKeys(db, settings);
  const values = new Map<string, unknown>();
  const shared = <Value>(name: string, create: () => Value): Value => {
    if (!values.has(name)) values.set(name, create());
    return values.get(name) as Value;
  };
  const baseUrl = settings.publicUrl ?? "http://localhost";
  return { settings, db, keys, log: createLog(settings.logLevel), derived: DERIVED, now, baseUrl, shared };
}

/** Opens and migrates the store. The caller closes `db` when it is done, which closes the replica too. */
export async function openContext(settings: Settings, now?: () => Date): Promise<Context> {
  ensureDataDir(settings.dataDir);
  dropAbandonedSnapshot(settings);
  const db = await openDatabase(settings);
  try {
    await migrate(db, migrationsFolder());
    const { databaseReadUrl, metricsToken } = settings;
    const replica = databaseReadUrl ? (await import("@/db/open-replica")).openReplica(databaseReadUrl) : undefined;
    const metrics = metricsToken ? new (await import("@/lib/server/metrics")).Metrics() : undefined;
    const close = (): Promise<void> => db.close().finally(replica?.close);
    return { ...(await contextOver({ ...db, close }, settings, now)), replica, metrics };
  } catch (error) {
    await db.close();
    throw error;
  }
}
