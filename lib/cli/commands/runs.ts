import { Command, Option } from "commander";
import { withClient } from "@/lib/cli/client/client";
import { formatOption, type ListOptions, moreLines, pathWith, tableLines, writeExport } from "@/lib/cli/lists";
import { projectOption, wholeNumber } from "@/lib/cli/options";
import { print } from "@/lib/cli/output";
import { INTEGRITIES, OUTCOMES } from "@/lib/core/run/outcome";
import type { Page, RunSummary } from "@/lib/core/run/views";

async function run(options: ListOptions & { policyVersion?: string }): Promise<void> {
  const { json: _json, project: _project, policyVersion: version, ...filters } = options;
  const path = pathWith("/runs", { ...filters, version });
  if (options.format) return withClient(options, (client) => writeExport(client, path));
  const answer = await withClient(options, (client) => client.get<Page<RunSummary>>(path));
  const rows = answer.items.map((item) => [
    item.ref,
    item.startedAt,
    item.steps,
    item.outcome,
    item.integrity,
    item.runId,
  ]);
  const table = tableLines([["REF", "STARTED", "STEPS", "OUTCOME", "INTEGRITY", "RUN ID"], ...rows]);
  print(options, answer, rows.length > 0 ? [...table, ...moreLines(answer.nextCursor)] : ["No runs match."]);
}

export const runsCommand = new Command("runs")
  .description("list runs, newest first")
  .option("--task <id>", "only this task's")
  .option("--agent <name>", "only this agent's")
  .option("--tool <name>", "only runs that called this tool")
  .option("--rule <name>", "only runs with a step under this rule")
  .option("--policy-version <version>", "only runs with a step under this policy version")
  .addOption(new Option("--outcome <outcome>", "only this outcome").choices(OUTCOMES))
  .addOption(new Option("--integrity <integrity>", "only this result of the last check").choices(INTEGRITIES))
  .option("--open", "only runs that a halt would stop")
  .option("--score <name>", "only runs with a current score of this name")
  .option("--score-min <number>", "that score is at least this")
  .option("--score-max <number>", "that score is at most this")
  .option("--grader <name>", "that score is this grader's")
  .option("--from <time>", "first received at or after this date or RFC 3339 time")
  .option("--to <time>", "first received before this")
  .option("--limit <count>", "the most to list", wholeNumber(1_000), 100)
  .option("--cursor <cursor>", "go on from an earlier page")
  .addOption(formatOption())
  .addOption(projectOption())
  .action(run);
