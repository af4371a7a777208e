import { Command, Option } from "commander";
import { withClient } from "@/lib/cli/client/client";
import { formatOption, type ListOptions, moreLines, pathWith, tableLines, writeExport } from "@/lib/cli/lists";
import { projectOption, wholeNumber } from "@/lib/cli/options";
import { print, warn, warnOfUncounted } from "@/lib/cli/output";
import { COST_GROUPS, COST_TERMINATIONS, type CostReport, type CostSums, PARTIAL_RANKING } from "@/lib/core/cost/views";

async function run(options: ListOptions & { by: string }): Promise<void> {
  const { json: _json, project: _project, ...query } = options;
  const path = pathWith("/costs", query);
  if (options.format) return withClient(options, (client) => writeExport(client, path));
  const report = await withClient(options, (client) => client.get<CostReport>(path));
  const currencies = Object.keys(report.total.amounts);
  const cells = (sums: CostSums, name: string): (string | number | null)[] => [
    ...currencies.map((currency) => sums.amounts[currency] ?? null),
    ...[sums.reportedCalls + sums.listedCalls, sums.unpricedCalls, sums.freeCalls, name],
  ];
  const table = tableLines([
    [...currencies, "PRICED CALLS", "UNPRICED", "FREE", options.by.toUpperCase()],
    ...report.items.map((row) => cells(row, row.key || "(none)")),
    cells(report.total, "(total)"),
  ]);
  print(options, report, report.items.length > 0 ? [...table, ...moreLines(report.nextCursor)] : ["No calls match."]);
  warnOfUncounted(report.waiting);
  if (report.partial) warn(PARTIAL_RANKING);
}

export const costCommand = new Command("cost")
  .description("sum what calls cost, the costliest group first")
  .addOption(new Option("--by <group>", "what to group by").choices(COST_GROUPS).default("tool"))
  .option("--from <date>", "calls received on or after this UTC day")
  .option("--to <date>", "calls received before this UTC day")
  .option("--task <id>", "only this task's")
  .option("--agent <name>", "only this agent's")
  .option("--tool <name>", "only this tool's")
  .addOption(new Option("--termination <reason>", "only of runs that ended so").choices(COST_TERMINATIONS))
  .option("--currency <code>", "rank by this currency (default: the one with the most calls)")
  .option("--limit <count>", "the most to list", wholeNumber(1_000), 100)
  .option("--cursor <cursor>", "go on from an earlier page")
  .addOption(formatOption())
  .addOption(projectOption())
  .action(run);
