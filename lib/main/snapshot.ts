import { existsSync, rmSync } from "node:fs";
import { snapshotFolder } from "@/lib/features/backup/under-way";
import type { Job } from "@/lib/server/jobs";
import type { Settings } from "@/lib/server/settings";
import { lock } from "./locks";

/** Held by the command that backs an embedded store up. */
export const lockForBackup = ({ dataDir }: Settings): (() => void) | undefined => lock(dataDir, "backup.lock");

export const dropSnapshot = (settings: Settings): void =>
  rmSync(snapshotFolder(settings), { recursive: true, force: true });

/** A killed backup leaves a copy of the database, which no erasure would reach. */
export function dropAbandonedSnapshot(settings: Settings): void {
  const unlock = existsSync(snapshotFolder(settings)) && lockForBackup(settings);
  if (!unlock) return;
  try {
    dropSnapshot(settings);
  } finally {
    unlock();
  }
}

export const dropAbandonedSnapshots: Job = {
  name: "drop-abandoned-snapshot",
  everyMs: 10_000,
  async run({ settings }) {
    dropAbandonedSnapshot(settings);
    return false;
  },
};
