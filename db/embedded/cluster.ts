import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { syncPath } from "@/db/sync-path";
import { DURABLE_START, DurableFs } from "./durable-fs";

const SETTINGS = ["timezone=UTC", "max_wal_size=512MB"];

/** Made aside and moved into place, so that a kill during the first start leaves no half-made database. */
async function createCluster(directory: string): Promise<void> {
  const staging = `${directory}.new`;
  rmSync(staging, { recursive: true, force: true });
  await (await PGlite.create(staging)).close();
  for (const name of ["", ...readdirSync(staging, { recursive: true, encoding: "utf8" })])
    syncPath(join(staging, name));
  renameSync(staging, directory);
  syncPath(dirname(directory));
}

export async function openCluster(directory: string): Promise<PGlite> {
  if (!existsSync(directory)) await createCluster(directory);
  const startParams = [...DURABLE_START, ...SETTINGS.flatMap((setting) => ["-c", setting])];
  return PGlite.create({ fs: new DurableFs(directory), startParams });
}
