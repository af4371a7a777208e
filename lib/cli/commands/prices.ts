import { Command } from "commander";
import { answerOf, withClient } from "@/lib/cli/client/client";
import { tableLines } from "@/lib/cli/lists";
import { type CommonOptions, projectOption } from "@/lib/cli/options";
import { print } from "@/lib/cli/output";
import { readSmallText } from "@/lib/cli/read-input";
import type { Price, PriceReport } from "@/lib/core/cost/prices";
import { describePriceReport } from "@/lib/core/cost/views";
import type { Page } from "@/lib/core/run/views";

async function load(file: string, options: CommonOptions): Promise<void> {
  const request = {
    method: "POST",
    headers: { "content-type": "text/csv" },
    body: await readSmallText(file, "a price table"),
  };
  const report = await withClient(options, async (client) =>
    answerOf<PriceReport>(await client.send("/prices/file", request)),
  );
  print(options, report, [describePriceReport(report)]);
}

async function list(options: CommonOptions): Promise<void> {
  const answer = await withClient(options, (client) => client.get<Page<Price>>("/prices"));
  const rows = answer.items.map(({ since, currency, perCall, perByte, tool }) => [
    since,
    currency,
    perCall,
    perByte,
    tool,
  ]);
  const table = tableLines([["SINCE", "CURRENCY", "PER CALL", "PER BYTE", "TOOL"], ...rows]);
  print(options, answer, rows.length > 0 ? table : ["There are no prices."]);
}

async function remove(tool: string, since: string, options: CommonOptions): Promise<void> {
  const report = await withClient(options, (client) =>
    client.post<PriceReport>("/prices", { remove: [{ tool, since }] }),
  );
  print(options, report, [report.removed > 0 ? "Removed." : "There is no such price."]);
}

export const pricesCommand = new Command("prices")
  .description("keep the price table for calls that report no cost")
  .addCommand(
    new Command("load")
      .description("add and correct prices from a CSV file")
      .argument("<file>", "with the columns tool, since, currency, per_call and per_byte")
      .addOption(projectOption())
      .action(load),
  )
  .addCommand(new Command("list").description("print the table").addOption(projectOption()).action(list))
  .addCommand(
    new Command("remove")
      .description("remove one price")
      .argument("<tool>", "the tool's name")
      .argument("<since>", "the price's first day, such as 2027-01-02")
      .addOption(projectOption())
      .action(remove),
  );
