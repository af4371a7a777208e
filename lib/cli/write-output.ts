import { randomUUID } from "node:crypto";
import { type FileHandle, open, readdir, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { syncPath } from "@/db/sync-path";
import { IntentlogError } from "@/lib/core/errors";

export type Write = (bytes: AsyncIterable<Uint8Array>) => Promise<void>;

const CAUSES: Record<string, string> = { ENOENT: "there is no such folder", ENOSPC: "the disk is full" };

async function lockIfAble({ fd }: FileHandle): Promise<boolean> {
  try {
    return (await import("fs-native-extensions")).tryLock(fd);
  } catch {
    // Some network drives and platforms have no locks, and can be written to all the same.
    return false;
  }
}

/** Deletes what killed commands left on their way to this path. One that is still writing holds a lock on its file. */
async function clearAbandoned(path: string): Promise<void> {
  const [folder, prefix] = [dirname(path), `${basename(path)}.`];
  for (const name of await readdir(folder).catch(() => [])) {
    if (!name.startsWith(prefix) || !/^[\da-f-]{36}\.part$/.test(name.slice(prefix.length))) continue;
    const file = await open(join(folder, name), "r+").catch(() => undefined);
    // An empty one may have been made a moment ago, and not be locked yet.
    const isAbandoned = file && (await file.stat()).size > 0 && (await lockIfAble(file));
    await file?.close();
    if (isAbandoned) await rm(join(folder, name), { force: true });
  }
}

/** Makes a file that only its owner can read. It gets its name only once it is whole and on the disk. */
export async function writeOutput<Result>(
  path: string,
  make: (write: Write) => Promise<Result>,
): Promise<{ result: Result; bytes: number }> {
  const cannotWrite = ({ code = "" }: NodeJS.ErrnoException): never => {
    throw new IntentlogError("invalid_file", `Cannot write ${path}: ${CAUSES[code] ?? code}.`);
  };
  await clearAbandoned(path);
  const staging = `${path}.${randomUUID()}.part`;
  const file = await open(staging, "ax", 0o600).catch(cannotWrite);
  try {
    await lockIfAble(file);
    const result = await make(async (bytes) => {
      for await (const chunk of bytes) await file.appendFile(chunk).catch(cannotWrite);
    });
    await file.sync().catch(cannotWrite);
    await rename(staging, path).catch(cannotWrite);
    syncPath(dirname(path));
    return { result, bytes: (await stat(path)).size };
  } finally {
    await file.close();
    await rm(staging, { force: true });
  }
}
