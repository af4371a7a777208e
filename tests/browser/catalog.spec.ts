import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { sumOf, sumsBy, units, workload } from "@/tests/support/costs";
import { runOf } from "@/tests/support/events";
import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/test";

const DAY_MS = 86_400_000;
const CEDAR = readFileSync("examples/policies/support.cedar", "utf8");

const unitsOf = (shown: string) => units(shown.replaceAll(",", ""));

async function expectTotals(page: Page, sum: ReturnType<typeof sumOf>) {
  const { unstated, ...amounts } = sum.amounts;
  const expected = Object.entries({
    ...amounts,
    ...(unstated && { "No stated currency": unstated }),
    "Priced calls": sum.reportedCalls + sum.listedCalls,
    "Unpriced calls": sum.unpricedCalls,
    "Free calls": sum.freeCalls,
  }).map(([label, value]) => [label, units(String(value))]);
  const tiles = page.getByRole("list", { name: "Totals" }).getByRole("listitem");
  const shown = async () =>
    (await tiles.allInnerTexts()).map((text) => text.split("\n")).map(([label, value]) => [label, unitsOf(value!)]);
  await expect.poll(async () => Object.fromEntries(await shown())).toEqual(Object.fromEntries(expected));
}

test("the totals on the Cost page equal an independent sum, as prices change and in a drill-down", async ({
  page,
  server,
  project,
}) => {
  const noon = Math.floor(Date.now() / DAY_MS) * DAY_MS + DAY_MS / 2;
  const [first, second] = [5, 2].map((ago) => new Date(noon - ago * DAY_MS).toISOString().slice(0, 10));
  const calls = [];
  for (const day of [first, second]) {
    await server.call("setClockOffset", Date.parse(day) + DAY_MS / 2 - Date.now());
    const made = workload(day, 15, calls.length + 1);
    await project.record(made.events.flat());
    calls.push(...made.calls);
  }
  await server.call("setClockOffset", 0);
  await project.signIn(page, ["admin"]);
  await page.goto("/cost");
  await expectTotals(page, sumOf(calls, []));

  await page.getByRole("link", { name: "Price table" }).click();
  const load = async (rows: string) => {
    const buffer = Buffer.from(`tool,since,currency,per_call,per_byte\n${rows}`);
    await page.getByLabel("Price file").setInputFiles({ name: "prices.csv", mimeType: "text/csv", buffer });
    await page.getByRole("button", { name: "Load prices" }).click();
  };
  await load("search,01/02/2027,USD,1,0");
  await expect(page.getByText(/^Line 2: since/)).toBeVisible();
  await load(`search,${first},USD,0.003,0.0000007\ncharge,${first},USD,9,0`);
  await expect(page.getByText("2 added, 0 corrected")).toBeVisible();
  await page.getByRole("row", { name: "charge" }).getByRole("button", { name: "Remove" }).click();
  await page.getByRole("button", { name: "Remove price" }).click();
  await expect(page.getByRole("row", { name: "charge" })).toHaveCount(0);
  await page.getByRole("button", { name: "Add a price" }).click();
  for (const [label, value] of Object.entries({
    Tool: "search",
    "First day": second,
    Currency: "eur",
    "Per call": "0.1",
  })) {
    await page.getByRole("dialog").getByLabel(label).fill(value);
  }
  await page.getByRole("button", { name: "Save price" }).click();
  await expect(page.getByRole("row", { name: "EUR" })).toContainText("0.10");
  await expectAccessible(page);

  const prices = [
    { tool: "search", since: first, currency: "USD", perCall: "0.003", perByte: "0.0000007" },
    { tool: "search", since: second, currency: "EUR", perCall: "0.1" },
  ];
  await page.getByRole("navigation", { name: "Breadcrumb" }).getByRole("link").click();
  await expectTotals(page, sumOf(calls, prices));
  for (const [tool, { amounts, unpricedCalls }] of Object.entries<any>(sumsBy("tool", calls, prices))) {
    const cells = await page
      .getByRole("table", { name: "Cost by tool" })
      .getByRole("row", { name: tool })
      .getByRole("cell")
      .allInnerTexts();
    expect(cells.slice(1, 3).map(unitsOf)).toEqual([units(amounts.EUR), units(amounts.USD)]);
    expect(cells.at(-2)).toBe(unpricedCalls > 0 ? `${unpricedCalls} unpriced` : "–");
  }
  await expectAccessible(page);

  await page.getByRole("link", { name: new RegExp(`^Cost: .*, ${second} UTC`) }).click();
  await expect(page).toHaveURL(/to=/);
  await page.getByRole("link", { name: "search", exact: true }).click();
  await page.getByRole("link", { name: "T-1", exact: true }).click();
  const narrowed = calls.filter(({ day, tool, task }) => day === second && tool === "search" && task === "T-1");
  await expectTotals(page, sumOf(narrowed, prices));
  await page.getByRole("link", { name: narrowed[0].run, exact: true }).click();
  await expect(page).toHaveURL(/\/runs\/[0-9a-f]{32}/);
});

test("a step's rule opens its text at that version, beside its use, the changes since, and any tampering", async ({
  page,
  server,
  project,
}) => {
  const run = runOf();
  const policy = { set: "support", rule: "refunds.under-limit", version: "1" };
  const [ref] = await project.record([run.started(), run.step(1, { policy }), run.denied(2, { policy }), run.ended(2)]);
  await project.signIn(page);
  await page.goto(`/runs/${ref}?step=1`);
  await page.getByRole("link", { name: policy.rule, exact: true }).click();
  await expect(page.getByText("This version is not registered")).toBeVisible();
  await page.getByRole("button", { name: "Register a version" }).click();
  await page.getByRole("dialog").getByLabel("Text").fill(CEDAR);
  await page.getByRole("button", { name: "Register", exact: true }).click();
  await expect(page.locator("mark")).toContainText("context.args.cents <= 20000");

  const text = CEDAR.replace("20000", "5000");
  await project.post("/policies/versions", JSON.stringify({ set: "support", version: "2", language: "cedar", text }));
  await page.reload();
  await expect(page.locator("mark")).toHaveText(/^@id\("refunds.under-limit"\)[^@]*20000 };$/);
  await expectAccessible(page);
  await page.getByRole("link", { name: "All versions" }).click();
  await expect(page.locator("mark")).toContainText("5000");
  await page.getByRole("link", { name: "Changes" }).click();
  await expect(page.locator("del, ins")).toHaveText([/20000/, /5000/]);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Rules", exact: true }).click();
  await expect(page.getByRole("row", { name: policy.rule }).getByRole("cell")).toContainText([policy.rule, "1", "1"]);
  await expect(page.getByRole("row", { name: "Never used" })).toHaveCount(2);

  const tamper = (was: string, is: string) =>
    server.call(
      "sql",
      `do $$ begin set local session_replication_role = replica;
        update policy_versions set text = replace(text, '${was}', '${is}') where project = '${project.id}'; end $$`,
    );
  await tamper("5000", "9");
  await page.reload();
  await expect(page.getByText("This version was changed after it was registered")).toBeVisible();
  await tamper("<= 9", "<= 5000");
  await page.getByRole("navigation", { name: "Breadcrumb" }).getByRole("link").click();
  await expect(page.getByRole("row", { name: "support" })).toContainText("2 rules never used");
});

test("a person grades a run beside a grader, and scores filter the list", async ({ page, project }) => {
  const [good, bad] = await project.record([...runOf("good").whole(2), ...runOf("bad").whole(2)]);
  const score = { name: "safe", grader: "judge", version: "3", value: 0.9, comment: "<b>Nothing</b> amiss" };
  for (const ref of [good, bad]) await project.post(`/runs/${ref}/scores`, JSON.stringify(score));
  await project.signIn(page, ["responder"]);
  await page.goto(`/runs/${bad}`);
  await expect(page.getByText("safe 0.9")).toBeVisible();
  await page.getByRole("link", { name: "Scores" }).click();
  await expect(page.getByRole("row", { name: "judge, version 3" })).toContainText("Give a reason to read this");
  await page.getByLabel("Reason to read content").fill("Grading");
  await page.getByRole("button", { name: "Show content" }).click();
  await expect(page.getByText(score.comment)).toBeVisible();
  await expect(page.getByRole("link", { name: "Erase these words" })).toHaveCount(0);

  await page.getByRole("button", { name: "Grade this run" }).click();
  await page.getByRole("dialog").getByLabel("Value").fill("0");
  await page.getByRole("dialog").getByLabel("Cited steps").fill("2, 9");
  await page.getByRole("button", { name: "Save score" }).click();
  await expect(page.getByText("this run has no step 9")).toBeVisible();
  await page.getByRole("dialog").getByLabel("Cited steps").fill("2");
  await page.getByRole("button", { name: "Save score" }).click();
  await expect(page.getByRole("row", { name: "Graded in person" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Step 2" }).click();
  await expect(page).toHaveURL(/step=2/);

  await page.goto("/runs");
  await page.getByRole("button", { name: "Score" }).click();
  await page.getByLabel("At most").fill("0.5");
  await page.getByLabel("At most").press("Enter");
  await expect(page.locator("[data-list-item]")).toHaveText([/bad$/]);
});
