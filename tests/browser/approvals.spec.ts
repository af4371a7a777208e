import type { Page } from "@playwright/test";
import { runOf } from "../support/events";
import { expectAccessible } from "./support/axe";
import { expect, type Project, test } from "./support/test";

const LIMIT = { id: "limit", source: "handbook", text: { text: "Refund at most 50 USD" } };

/** A run that used a grant and died in mid-charge, and whose runtime now has a lower limit. */
async function waitingRequest(project: Project, started = {}) {
  const run = runOf();
  const [ref] = await project.record([
    run.started({ taskId: "REFUND-7", agent: "refund-agent", ...started }),
    run.step(1),
    run.result(1, { halfLifeSeconds: 0.001 }),
    run.event("authority.used", { kind: "grant", name: "payments" }),
    run.checkpoint({
      goal: { text: "Refund order 1 and order 2" },
      constraints: [{ ...LIMIT, acceptedAtStep: 1 }],
      obligations: [{ id: "mail", text: { text: "Tell the customer <script>" } }],
    }),
    run.step(2, { tool: "charge", effect: "write", idempotencyKey: true }),
  ]);
  const asked = { schemaVersions: ["1"], constraints: [{ ...LIMIT, text: { text: "Refund at most 20 USD" } }] };
  const { id, url } = await project.post(`/runs/${ref}/resumes`, JSON.stringify(asked));
  const claim = async () => {
    const init = { method: "POST", headers: { authorization: `Bearer ${project.apiKey}` }, body: '{"claimId":"w2"}' };
    return (await fetch(new URL(`/api/v1/resumes/${id}/claim`, url), init)).json();
  };
  return { ref, path: `/approvals/${id}`, claim };
}

const section = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

async function decide(page: Page, verb: "Approve" | "Reject") {
  await page.getByLabel("Reason").fill("Checked the payment system");
  await page.getByRole("button", { name: verb, exact: true }).click();
}

test("a request reaches the inbox live, and its sheet is enough to settle and approve it", async ({
  page,
  project,
}) => {
  await project.signIn(page, ["approver"]);
  await page.goto("/approvals");
  await expect(page.getByText("Nothing is waiting")).toBeVisible();
  const request = await waitingRequest(project);
  await expect(page.getByRole("link", { name: "Approvals 1 waiting" })).toBeVisible();
  await page.getByRole("link", { name: /REFUND-7/ }).click();

  await expect(section(page, "Why it needs a person")).toContainText("payments");
  await expect(section(page, "Goal").locator("ins")).toHaveText(/and order 2/);
  await expect(section(page, "Constraints").locator("del")).toHaveText("50");
  await expect(section(page, "Constraints")).toContainText("from handbook");
  await expect(section(page, "Where it stopped")).toContainText(
    /Intact so far.*get_order.*old.*Tell the customer <script>/,
  );
  await expectAccessible(page);

  await page.getByRole("button", { name: "Settle step 2" }).click();
  await page.getByLabel("It did not happen").check();
  await page.getByLabel("How you know").fill("Looked at the statement");
  await page.getByRole("button", { name: "Settle effect" }).click();
  await expect(page.getByRole("dialog")).toContainText("may still be running");
  await page.getByLabel("It happened").check();
  await page.getByRole("button", { name: "Settle effect" }).click();
  await expect(section(page, "Effects")).toContainText("Done");

  await page.getByRole("button", { name: "Approve", exact: true }).click();
  expect((await request.claim()).code).toBe("not_claimable");
  await decide(page, "Approve");
  await expect(section(page, "Decision")).toContainText("The runtime may now take the run over");
  expect((await request.claim()).intent.constraints[0].text).toEqual({ text: "Refund at most 20 USD" });
  await expect(section(page, "Decision")).toContainText("Resumed");

  await page.goto("/approvals/history");
  await expect(page.getByRole("row", { name: /REFUND-7/ })).toContainText("Resumed");
  await expectAccessible(page);
});

test("a rejected request cannot be claimed, and the run's timeline shows the seam", async ({ page, project }) => {
  await project.signIn(page, ["approver"]);
  const request = await waitingRequest(project);
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(request.path);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
  await decide(page, "Reject");
  await expect(section(page, "Decision")).toContainText("The run stays stopped");
  expect((await request.claim()).resumeStatus).toBe("rejected");
  await page.getByRole("link", { name: "Open the run" }).click();
  await expect(page.getByText(/rejected/i).first()).toBeVisible();
  await expect(page.getByText("Resume refused", { exact: true })).toBeVisible();
  expect((await page.getByRole("navigation", { name: "Views of this run" }).boundingBox())!.y).toBeLessThan(800 / 3);
});

test("withdrawing a constraint before the claim voids the approval", async ({ page, project }) => {
  await project.signIn(page);
  const request = await waitingRequest(project);
  await page.goto(request.path);
  await decide(page, "Approve");
  await expect(section(page, "Decision")).toContainText("Approved");

  await page.goto("/approvals/constraints");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Withdraw" }).click();
  await expect(page.getByRole("dialog")).toContainText("1 open run accepted it");
  await page.getByLabel("Reason").fill("Replaced");
  await page.getByRole("button", { name: "Withdraw constraint" }).click();
  await expect(page.getByRole("row", { name: /limit/ })).toContainText("Withdrawn");

  expect(await request.claim()).toMatchObject({ code: "request_voided", verdict: "restart" });
  await page.goto(request.path);
  await expect(section(page, "Why it must restart")).toContainText("withdrawn at its source");
  await expect(section(page, "Decision")).toContainText("Void");
});

test("a run's principal cannot approve it, even with a forged form", async ({ page, project }) => {
  const request = await waitingRequest(project, { principal: await project.signIn(page) });
  await page.goto(request.path);
  await expect(page.getByRole("button", { name: "Approve", exact: true })).toBeDisabled();
  await page.getByLabel("Reason").fill("It is mine");
  await page.getByRole("button", { name: "Reject" }).evaluate((button: HTMLButtonElement) => {
    button.value = "approved";
    button.click();
  });
  await expect(section(page, "Decision").getByRole("alert")).toContainText("someone else must approve it");
  expect((await request.claim()).resumeStatus).toBe("waiting");
});

test("of two approvers who click at once, one decides and the other is told", async ({
  page,
  project,
  browser,
  baseURL,
}) => {
  const other = await (await browser.newContext({ baseURL })).newPage();
  const request = await waitingRequest(project);
  for (const tab of [page, other]) {
    await project.signIn(tab, ["approver"]);
    await tab.route("**/api/v1/resumes/*", (route) => route.abort());
    await tab.goto(request.path);
  }
  await Promise.all([decide(page, "Approve"), decide(other, "Reject")]);
  const refusals = () => Promise.all([page, other].map((tab) => section(tab, "Decision").getByRole("alert").count()));
  await expect.poll(async () => (await refusals()).sort()).toEqual([0, 1]);
  const approverWon = (await refusals())[0] === 0;
  expect(await request.claim()).toMatchObject(approverWon ? { epoch: 1 } : { resumeStatus: "rejected" });
  await other.close();
});

test("a viewer sees a sheet's structure, none of its texts, and why they cannot decide", async ({ page, project }) => {
  await project.signIn(page, ["viewer"]);
  const request = await waitingRequest(project);
  for (const path of [`/effects/${request.ref}`, request.path]) {
    await page.goto(path);
    await expect(page.getByRole("button", { name: "Settle step 2" })).toBeDisabled();
    expect(await page.content()).not.toMatch(/Refund order|at most 50|Tell the customer|order.{1,8}:2/);
  }
  await expect(section(page, "Decision")).toContainText("you need the approver role");
});

test("with a quorum of two, one approval leaves the request waiting", async ({ page, project }) => {
  await project.signIn(page);
  await page.goto("/approvals/settings");
  await page.getByLabel("Approvals needed").fill("2");
  await page.getByRole("button", { name: "Save rules" }).click();
  await expect(page.getByText("Saved.")).toBeVisible();
  await page.goto((await waitingRequest(project)).path);
  await decide(page, "Approve");
  await expect(section(page, "Decision")).toContainText("1 of 2 approvals");
  await expect(page.getByRole("button", { name: "Approve", exact: true })).toBeDisabled();
});
