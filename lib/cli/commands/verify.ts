import { Readable } from "node:stream";
import { Command } from "commander";
import { withClient } from "@/lib/cli/client/client";
import { EXIT, UsageError } from "@/lib/cli/failure";
import type { CommonOptions } from "@/lib/cli/options";
import { print } from "@/lib/cli/output";
import { openInput, readSmallText } from "@/lib/cli/read-input";
import type { PlacedFailure, StoreReport } from "@/lib/core/log/views";
import { plural } from "@/lib/core/text";
import type { RunReport } from "@/lib/verifier";

interface Options extends CommonOptions {
  key?: string;
  treeHead?: string[];
}

const failureIn =
  (whole: string) =>
  ({ ref, position, code, message }: PlacedFailure): string =>
    `${ref ?? whole}${position === null ? "" : `, record ${position}`}: ${message} (${code})`;

async function checkStore(options: Options): Promise<boolean> {
  const treeHeads = await Promise.all((options.treeHead ?? []).map((path) => readSmallText(path, "the tree head")));
  const report = await withClient(options, (client) => client.post<StoreReport>("/verify/against", { treeHeads }));
  const { ok, runs, records, verified, intact, broken, removed, log, failures } = report;
  const against = log.checkedAgainst
    .map(({ source, size }) => `${source} (${plural(size, "leaf", "leaves")})`)
    .join(", ");
  print(options, report, [
    ...failures.map(failureIn("store")),
    `${ok ? "Passed" : "FAILED"}: ${plural(records, "record")} in ${plural(runs, "run")} and the audit chain.`,
    `Runs: ${verified} verified, ${intact} intact so far (not sealed), ${broken} broken.${removed ? ` ${removed} removed.` : ""}`,
    `Log: ${plural(log.size, "leaf", "leaves")}. ` +
      (against ? `Saved tree heads: ${against}.` : "No saved tree head was found, so a rollback would not show."),
    ...log.restores.map(({ at }) => `A restore was recorded at ${at}. Tree heads from before it are not checked.`),
  ]);
  return ok;
}

function describeRun({ ref, runId, records, reconstructed, integrity, tombstone, content }: RunReport): string {
  const words = {
    verified: reconstructed ? "unchanged since import" : "verified",
    intact: "intact so far (not sealed)",
  };
  const verdict = integrity === "verified" || integrity === "intact" ? words[integrity] : integrity;
  const what = tombstone ? `${tombstone.reason} at ${tombstone.removedAt}` : JSON.stringify(runId);
  return `${ref} ${what}: ${verdict}, ${plural(records, "record")}, ${plural(content.included, "piece")} of content`;
}

async function checkBundle(path: string, keyPath: string, options: Options): Promise<boolean> {
  const [{ readKeySet, verifyBundle }, { primitives }] = await Promise.all([
    import("@/lib/verifier"),
    import("@/lib/server/crypto"),
  ]);
  const keys = readKeySet(await readSmallText(keyPath, "the key file"));
  const bytes = Readable.toWeb((await openInput(path, "the bundle")).createReadStream({ highWaterMark: 1024 * 1024 }));
  const report = await verifyBundle(bytes as ReadableStream<Uint8Array>, keys, primitives);
  const { ok, runs, files, failures } = report;
  print(options, report, [
    ...runs.map(describeRun),
    ...failures.map(failureIn("bundle")),
    `${ok ? "Passed" : "FAILED"}: ${plural(runs.length, "run")}${files.length > 0 ? ` and ${plural(files.length, "other file")}` : ""}.`,
  ]);
  return ok;
}

async function run(bundle: string | undefined, options: Options): Promise<void> {
  const { key, treeHead } = options;
  if (bundle !== undefined && key === undefined) {
    throw new UsageError(
      "A bundle needs --key FILE, from intentlog keys export. Keys inside a bundle are never trusted.",
    );
  }
  if (bundle === undefined ? key !== undefined : treeHead)
    throw new UsageError("--key goes with a bundle, and --tree-head with the store.");
  const ok = bundle === undefined ? await checkStore(options) : await checkBundle(bundle, key as string, options);
  if (!ok) process.exitCode = EXIT.failed;
}

export const verifyCommand = new Command("verify")
  .description("check the whole store, or with an API key its project; or check a bundle, offline")
  .argument("[bundle]", "a file from intentlog export")
  .option("--key <file>", "the public keys to trust, from intentlog keys export")
  .option("--tree-head <files...>", "also hold the store's log against tree heads that were saved elsewhere")
  .action(run);
