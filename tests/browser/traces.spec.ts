import { exportOf, traceOf } from "../support/spans";
import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/test";

test("a collector's file becomes a run that says where it came from, and what its spans left out", async ({
  page,
  project,
}, info) => {
  const trace = traceOf();
  const spans = [
    trace.chat(1, "Where is order 7?"),
    trace.tool(2, { "gen_ai.tool.call.arguments": null }),
    trace.root(),
  ];
  const buffer = Buffer.from(spans.map((span) => JSON.stringify(exportOf([span]))).join("\n"));

  await project.signIn(page);
  await page.goto("/import", { waitUntil: "networkidle" });
  await page.getByLabel("Choose files").setInputFiles({ name: "traces.jsonl", mimeType: "text/plain", buffer });
  await expect(page.getByRole("region", { name: "Finished 1 file" })).toContainText("1 new run with 1 step");
  await page.getByRole("link", { name: "See the runs" }).click();
  await page.getByRole("link", { name: "Where is order 7?" }).click();
  await expect(page.getByText("Reconstructed from OpenTelemetry spans")).toBeVisible();
  await expect(page.getByRole("status", { name: "Integrity" })).toContainText("Unchanged since import");
  await expect(page.getByRole("link", { name: "End of the trace how the run ended was not recorded" })).toBeVisible();
  await page.locator('[aria-label="Timeline"] a[href="?step=1"]').click();
  await expect(page.getByRole("region", { name: "Arguments" })).toContainText("Not recorded");
  await page.screenshot({ path: info.outputPath("run.png") });
  await expectAccessible(page);
});
