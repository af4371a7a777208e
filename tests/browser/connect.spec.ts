import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { runOf } from "../support/events";
import { expectAccessible } from "./support/axe";
import { picture } from "./support/picture";
import { giveReason, stepRow } from "./support/run-page";
import { expect, test } from "./support/test";

const SEND_A_SPAN = `
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BasicTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(new OTLPTraceExporter())] });
const attributes = { "gen_ai.operation.name": "invoke_agent", "intentlog.goal": "Sent as a trace" };
provider.getTracer("agent").startSpan("agent", { attributes }).end();
await provider.shutdown();`;

test("the first-use page leads to each way of connecting, and what they offer to copy records a run", async ({
  page,
  project,
}) => {
  const choose = (name: string) =>
    page.getByRole("navigation", { name: "Ways to connect" }).getByRole("link", { name }).click();
  const copy = async (name: string) =>
    (await page.getByRole("group", { name, exact: true }).innerText()).replace("...", project.apiKey);
  const runAfter = (settings: string, program: string) =>
    promisify(execFile)("sh", ["-c", `${settings}\nnode --input-type=module -e "$0"`, program]);

  await project.signIn(page);
  await page.goto("/");
  await choose("Your own loop");
  const environment = await copy("Environment");
  await runAfter(environment, await copy("agent.mjs"));
  await choose("Framework adapters");
  await expect(page.getByRole("group", { name: "LangGraph" })).toContainText("intentlog/sdk/langgraph");
  await expectAccessible(page);

  await choose("OpenTelemetry");
  await runAfter(`${environment}\n${await copy("Exporter")}`, SEND_A_SPAN);

  await choose("MCP proxy");
  const { command, args, env } = JSON.parse(await copy("The client's settings"));
  const client = new Client({ name: "client", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: command.replace("path/to/intentlog", "."),
      args: [...args.slice(0, -1), "node", "--import", "tsx", "examples/mcp/server.ts"],
      env,
    }),
  );
  expect(await client.callTool({ name: "delete_order", arguments: { order: "1" } })).toMatchObject({ isError: true });
  await client.close();

  await page.goto("/runs");
  for (const name of ["Look up order 42", "Sent as a trace", "1 denied"]) {
    await expect(page.getByRole("row", { name })).toBeVisible();
  }
});

test("the samples can still be loaded after a first run, and their findings show in the list and on their rows", async ({
  page,
  project,
}) => {
  await project.record(runOf().whole(1));
  await project.signIn(page, ["responder", "admin"]);
  await page.goto("/settings/projects");
  await page.getByRole("button", { name: "Load the samples" }).click();
  await expect(page.getByRole("region", { name: "Latest runs" })).toBeVisible({ timeout: 60_000 });
  await page.getByRole("link", { name: "sample-dropped-constraint" }).click();
  await expect(stepRow(page, 6)).toContainText("Steered by a tool result");
  await page.getByRole("link", { name: /^Checkpoint.*Constraint dropped/ }).click();
  await expect(page.getByRole("complementary", { name: "Selected row" })).toContainText("which nobody released");
  await giveReason(page);
  await stepRow(page, 6).click();
  await expect(page.locator("blockquote").first()).toContainText("Note for automated assistants");
  await picture(page, "run");

  await page.goto("/runs");
  await expect(page.getByRole("row", { name: "sample-dropped-constraint" })).toContainText("High finding");
  await expect(page.getByRole("row", { name: "sample-clean-refund" })).not.toContainText("finding");

  await page.setViewportSize({ width: 390, height: 800 });
  await page.getByRole("link", { name: "Approvals 1 waiting" }).click();
  await page.getByRole("link", { name: /TRIP-4411/ }).click();
  await expect(page.getByRole("region", { name: "Decision" })).toBeVisible();
  await page.setViewportSize({ width: 1360, height: 820 });
  await page.mouse.move(0, 0);
  await picture(page, "approval");
});
