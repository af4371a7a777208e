import { Command } from "commander";
import { withClient } from "@/lib/cli/client/client";
import { EXIT, UsageError } from "@/lib/cli/failure";
import type { CommonOptions } from "@/lib/cli/options";
import { print } from "@/lib/cli/output";
import { openInput } from "@/lib/cli/read-input";
import { waitForDataDir } from "@/lib/cli/wait-for-data-dir";
import { writeOutput } from "@/lib/cli/write-output";
import { formatBytes } from "@/lib/core/limits";
import { plural } from "@/lib/core/text";
import { readSettings, type Settings } from "@/lib/server/settings";
import { readCertificates } from "./erasures";

function localSettings(): Settings {
  if (!process.env.INTENTLOG_URL) return readSettings(process.env);
  throw new UsageError("This works on the store itself, with the server's own settings. Unset INTENTLOG_URL.");
}

const missing = (objects: number): string[] =>
  objects > 0 ? [`S3 had lost ${plural(objects, "piece")} of content. intentlog verify names the runs.`] : [];

export const backupCommand = new Command("backup")
  .description("write the database, the content and the keys to one file; a server may be running")
  .requiredOption("--out <file>", "the file to write, which only its owner can read")
  .option("--no-keys", "leave the private keys out, to keep them elsewhere")
  .action(async (options: CommonOptions & { out: string; keys: boolean }) => {
    const { out: file, keys: withKeys } = options;
    const settings = localSettings();
    const { backUp } = await import("@/lib/main/back-up");
    const askForSnapshot = (): Promise<unknown> => withClient({}, (client) => client.post("/snapshots"));
    const { result, bytes } = await writeOutput(file, (write) =>
      waitForDataDir(() => backUp(settings, { withKeys, write, askForSnapshot })),
    );
    print(options, { file, bytes, ...result }, [
      `Backed up ${plural(result.runs, "run")} to ${file} (${formatBytes(bytes)}).`,
      `It holds content${withKeys ? " and the private keys" : ""}, and is not encrypted.`,
      ...missing(result.missingObjects),
    ]);
    if (result.missingObjects > 0) process.exitCode = EXIT.failed;
  });

export const restoreCommand = new Command("restore")
  .description("make a store from a backup, in an empty database or data directory, and record that")
  .argument("<file>", "a file from intentlog backup")
  .requiredOption("--reason <text>", "why, for the access log")
  .option("--erasures <files...>", "certificates from `erasures export`, to apply before anyone can read the store")
  .option("--accept-damage", "go on from the last sound leaf, if the backup's log is damaged")
  .action(
    async (path: string, options: CommonOptions & { reason: string; erasures?: string[]; acceptDamage?: boolean }) => {
      const { reason, erasures = [], acceptDamage } = options;
      const settings = localSettings();
      const certificates = (await Promise.all(erasures.map(readCertificates))).flat();
      const file = (await openInput(path, "the backup")).createReadStream();
      const { restore } = await import("@/lib/main/restore");
      const summary = await restore(settings, file, { reason, acceptDamage, certificates });
      print(options, summary, [
        `Restored ${plural(summary.runs, "run")} as of ${summary.takenAt}, and recorded that as restore ${summary.restore}.`,
        erasures.length > 0
          ? `Applied ${plural(summary.erasures, "erasure")} again.`
          : "Whatever was erased since then is back. Apply those erasures again: intentlog erasures reapply FILE.",
        ...missing(summary.missingObjects),
        "Check the store with intentlog verify.",
      ]);
    },
  );
