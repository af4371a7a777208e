import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "commander";
import { type Client, withClient } from "@/lib/cli/client/client";
import { UsageError } from "@/lib/cli/failure";
import { type CommonOptions, projectOption } from "@/lib/cli/options";
import { print } from "@/lib/cli/output";
import { describeAmount, describeCoverage } from "@/lib/core/governance/inventory";
import type { ErasurePreview } from "@/lib/core/governance/views";
import { plural } from "@/lib/core/text";
import type { ErasureView } from "@/lib/features/erasure/get-erasure";

interface Options extends CommonOptions {
  ref?: string;
  task?: string;
  subject?: string;
  digest?: string;
  records?: boolean;
  reason?: string;
  dryRun?: boolean;
}

/** There may be no server to finish it in the background. */
export async function seeThrough(client: Client, started: ErasureView): Promise<ErasureView> {
  let erasure = started;
  while (erasure.status === "pending") {
    const before = JSON.stringify(erasure.progress);
    erasure = await client.post(`/erasures/${erasure.id}/continue`);
    // It stands still while a backup keeps its objects.
    if (erasure.status === "pending" && JSON.stringify(erasure.progress) === before) await sleep(1_000);
  }
  return erasure;
}

export function describeErasure({ id, status, progress }: ErasureView): string {
  const held = progress.heldRuns > 0 ? ` A legal hold keeps ${plural(progress.heldRuns, "run")}.` : "";
  return `Erasure ${id} is ${status}: ${describeAmount(progress)} from ${plural(progress.doneRuns, "run")}.${held}`;
}

async function run(options: Options): Promise<void> {
  const { ref, task, subject, digest, records, reason, dryRun } = options;
  const scope = { ref, taskId: task, subject, digest };
  if (Object.values(scope).filter((value) => value !== undefined).length !== 1) {
    throw new UsageError("Give exactly one of --ref, --task, --subject and --digest.");
  }
  if (dryRun) {
    const preview = await withClient(options, (client) =>
      client.post<ErasurePreview>("/erasures/preview", { ...scope, records, seconds: 60 }),
    );
    return print(options, preview, [
      `Would erase ${describeAmount(preview)} from ${plural(preview.runs, "run")}${records ? ", with the records" : ""}.`,
      `Kept by a legal hold: ${plural(preview.heldRuns, "run")}. With some of the same bytes: ${plural(preview.copies.runs, "other run")}.`,
      ...(preview.openCases > 0 ? [`It is evidence in ${plural(preview.openCases, "case")} not yet closed.`] : []),
      ...(preview.complete ? [] : [describeCoverage(preview)]),
    ]);
  }
  if (reason === undefined) throw new UsageError("Give a --reason, or look first with --dry-run.");
  const erasure = await withClient(options, async (client) =>
    seeThrough(client, await client.post("/erasures", { ...scope, records, reason })),
  );
  print(options, erasure, [describeErasure(erasure)]);
}

export const eraseCommand = new Command("erase")
  .description("erase the content of a run, task, data subject or digest, and wait until it is gone")
  .option("--ref <ref>", "a run")
  .option("--task <id>", "every run of a task")
  .option("--subject <id>", "every run of a data subject")
  .option("--digest <digest>", "these bytes, in every run")
  .option("--records", "remove the runs' records too")
  .option("--reason <text>", "why; it is kept in the audit chain")
  .option("--dry-run", "say what would go, and change nothing")
  .addOption(projectOption())
  .action(run);
