import { randomUUID } from "node:crypto";
import { open, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { syncPath } from "@/db/sync-path";
import { IntentlogError } from "@/lib/core/errors";

export type Write = (bytes: AsyncIterable<Uint8Array>) => Promise<void>;

const CAUSES: Record<string, string> = { ENOENT: "there is no such folder", ENOSPC: "the disk is full" };

/** Makes a file that only its owner can read. It gets its name only once it is whole and on the disk. */
export async function writeOutput<Result>(
  path: string,
  make: (write: Write) => Promise<Result>,
): Promise<{ result: Result; bytes: number }> {
  const cannotWrite = ({ code = "" }: NodeJS.ErrnoException): never => {
    throw new IntentlogError("invalid_file", `Cannot write ${path}: ${CAUSES[code] ?? code}.`);
  };
  const staging = `${path}.${randomUUID()}.part`;
  const file = await open(staging, "ax", 0o600).catch(cannotWrite);
  try {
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
