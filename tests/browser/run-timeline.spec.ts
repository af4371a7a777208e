import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { runOf } from "../support/events";
import { everyEvent } from "../support/every-event";
import { expectAccessible } from "./support/axe";
import { giveReason, integrityOf, openRun, panelOf, rowsOf, stepRow } from "./support/run-page";
import { expect, test } from "./support/test";

test("each step shows its rule and outcome, with gaps, denials and a missing end between the rows", async ({
  page,
  project,
  server,
}) => {
  const run = runOf();
  const ref = await openRun(page, project, [
    run.started(),
    run.step(1, { at: "2027-01-02T23:30:00Z" }),
    run.result(1, { at: "2027-01-02T23:30:01.500Z" }),
    run.denied(2, { tool: "wire_money", effect: "write", policy: { rule: "no-wires", version: "v2" } }),
    run.step(5),
  ]);
  await expect(rowsOf(page)).toHaveText([
    /Run started/,
    /1get_orderreadallow-ordersv1[0-9a-f]{10} OK1\.5 s/,
    /2wire_money.*writeno-wiresv2.*Denied/,
    /Steps 3 to 4 are missing/,
    /5get_order.*No result/,
    /Still running.*no terminal record/,
  ]);
  await expect(integrityOf(page)).toContainText("Intact so far");
  await expectAccessible(page);

  await server.call("setClockOffset", 3_600_000);
  await expect(rowsOf(page).last()).toContainText("Stopped reporting");
  await page.goto(`/runs/${ref}?step=3`);
  await expect(panelOf(page)).toContainText("The ledger holds no step 3");
});

test("the keyboard walks every kind of row, and the URL reopens the view", async ({ page, project }) => {
  await openRun(page, project, everyEvent("every", {}));
  await giveReason(page);
  const titles = [
    "Run started",
    "User",
    "Constraint accepted",
    "Used a grant",
    "Step 1",
    "Step 2",
    "Step 3",
    "Step 3 settled",
    "Goal amended",
    "Checkpoint",
    "Constraint released",
    "Replanned",
    "Run ended: completed",
  ];
  for (const title of titles) {
    await page.keyboard.press("j");
    await expect(panelOf(page).getByRole("heading", { level: 2 })).toContainText(title);
    await expect(panelOf(page).getByText("Received")).toBeVisible();
  }
  await stepRow(page, 2).click();
  await page.keyboard.press("k");
  await panelOf(page).getByRole("button", { name: "bytes" }).first().click();
  await expect(page).toHaveURL(/\?step=1&view=bytes$/);
  await page.reload();
  await expect(panelOf(page).getByText("000000 74 65 78 74")).toHaveCount(3);
  await expect(panelOf(page)).toContainText("2027-01-02 09:30:00.000 UTC");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(panelOf(page)).toBeHidden();
});

test("an open page gains results, steps and the seal without being loaded again", async ({ page, project }) => {
  const run = runOf();
  await openRun(page, project, [run.started(), run.step(1)], "?step=1");
  await project.record([run.result(1, { status: "error" }), run.step(2)]);
  await expect(stepRow(page, 1)).toContainText("Error");
  await expect(panelOf(page).getByRole("heading", { level: 2 })).toContainText("Error");
  await expect(integrityOf(page)).toContainText("2 newer records not checked");
  await project.record([run.result(2), run.ended(2)]);
  await expect(rowsOf(page).last()).toContainText("Run ended: completed");
  await expect(integrityOf(page)).toContainText("Verified");
});

test("halts, resumes and restarts are seams, and a restart links both ways", async ({ page, project }) => {
  const run = runOf();
  const ref = await openRun(page, project, [run.started(), run.step(1), run.result(1), run.checkpoint()]);
  const ask = () => project.post(`/runs/${ref}/resumes`, JSON.stringify({ schemaVersions: ["1"] }));
  await project.post(`/resumes/${(await ask()).id}/claim`, JSON.stringify({ claimId: "worker" }));
  await project.post("/halts", JSON.stringify({ refs: [ref], reason: "Looks wrong" }));
  await ask();
  await project.record([runOf("second").started({ restartOf: run.runId })]);
  await expect(rowsOf(page)).toContainText([
    "Asked to resume: may go on",
    "Resumed at step 2",
    "Halted by a person",
    /Asked to resume: needs approval.*halted/,
    "Restarted as another run",
  ]);
  await expectAccessible(page);
  await page.reload();
  await page.getByRole("link", { name: "second", exact: true }).click();
  await expect(page.getByText(`Restart of${run.runId}`)).toBeVisible();
});

test("an import is labelled, and what its source lacks is not made up", async ({ page, project }) => {
  await project.post("/imports", readFileSync("tests/fixtures/import/openai.json"));
  await project.signIn(page);
  const { items } = await (await page.request.get(`/api/v1/runs?project=${project.id}`)).json();
  await page.goto(`/runs/${items[0].ref}?step=1`);
  await expect(page.getByText("Reconstructed from OpenAI messages")).toBeVisible();
  await expect(integrityOf(page)).toContainText("Unchanged since import");
  await expect(page.getByText("Outcome Not recorded")).toBeVisible();
  await expect(stepRow(page, 1).getByRole("img", { name: "guessed from the tool's name" })).toBeVisible();
  await expect(panelOf(page)).toContainText("Accepted bynot recorded");
  await expect(panelOf(page)).toContainText("Executor's timenot recorded");
});

for (const runId of ["a/b", "a%2Fb", "a b#?", "..", "100%", "日本"]) {
  test(`the run ${runId} opens from the list`, async ({ page, project }) => {
    const [ref] = await project.record(runOf(runId).whole(1, { taskId: runId }));
    await project.signIn(page);
    await page.goto(`/runs?project=${project.id}`);
    await page.locator(`a[href="/runs/${ref}"]`).first().click();
    await expect(page.getByRole("navigation", { name: "Breadcrumb" })).toContainText(`Task ${runId}${runId}`);
    await expect(integrityOf(page)).toContainText("Verified");
  });
}

test("the first view needs at most 0.3 MB of compressed JavaScript", async ({ page, project }) => {
  const [ref] = await project.record(runOf().whole(3));
  await project.signIn(page);
  const scripts: Promise<Buffer>[] = [];
  page.on("response", (response) => response.request().resourceType() === "script" && scripts.push(response.body()));
  await page.goto(`/runs/${ref}`, { waitUntil: "networkidle" });
  const bytes = (await Promise.all(scripts)).reduce((sum, script) => sum + gzipSync(script).length, 0);
  expect(bytes).toBeGreaterThan(50_000);
  expect(bytes).toBeLessThan(300_000);
});

test("any of 100,000 steps can be reached, with a screenful of rows in the page", async ({ page, project }) => {
  test.setTimeout(300_000);
  const run = runOf();
  const [ref] = await project.record([run.started()]);
  const same = { args: { text: "" }, observation: { text: "" } };
  for (let from = 1; from <= 100_000; from += 5_000) {
    await project.record(Array.from({ length: 5_000 }, (_, index) => run.step(from + index, same)));
  }
  await project.signIn(page);
  await page.goto(`/runs/${ref}?step=73456`);
  await expect(stepRow(page, 73_456)).toBeInViewport();
  await expect(page.getByRole("button", { name: "Verify again" })).toBeEnabled({ timeout: 120_000 });
  await expect(stepRow(page, 73_456)).toBeInViewport();

  const minimap = page.getByRole("img", { name: "Minimap" });
  await minimap.click({ position: { x: (await minimap.boundingBox())!.width / 4, y: 8 } });
  await expect(panelOf(page).getByRole("heading", { level: 2 })).toContainText(/Step 2[45]\d{3}/);
  await page.getByRole("group", { name: "Timeline" }).press("End");
  await expect(stepRow(page, 100_000)).toBeInViewport();
  await page.getByLabel("Go to step").fill("7");
  await page.keyboard.press("Enter");
  await expect(stepRow(page, 7)).toBeInViewport();
  expect(await rowsOf(page).count()).toBeLessThan(50);
});
