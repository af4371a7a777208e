import { IntentlogError } from "@/lib/core/errors";
import { keySource, parseKeyFile, readKeyText } from "@/lib/server/key-file";
import type { Settings } from "@/lib/server/settings";

/** The keys for the restored store: the target's own if they are the backup's or came after them, else the backup's. */
export function keysToRestore(settings: Settings, inBackup: string | null): string {
  const [present, source] = [readKeyText(settings), keySource(settings)];
  if (inBackup === null) {
    if (present !== undefined) return present;
    throw new IntentlogError("not_found", `This backup was made without keys. Put the store's key file in ${source}.`);
  }
  if (present === undefined) return inBackup;
  const known = new Set(parseKeyFile(present, source).statements.map(({ signature }) => signature));
  if (parseKeyFile(inBackup, "The backup's key file").statements.every(({ signature }) => known.has(signature))) {
    return present;
  }
  throw new IntentlogError(
    "conflict",
    `${source} holds other or older keys, and will not be replaced. Move it away first.`,
  );
}
