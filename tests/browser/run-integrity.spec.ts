import { runOf } from "../support/events";
import { everyEvent } from "../support/every-event";
import { expectAccessible } from "./support/axe";
import { integrityOf, openRun, panelOf, rowsOf, stepRow } from "./support/run-page";
import type { Server } from "./support/server";
import { expect, test } from "./support/test";

function tamper(server: Server, ref: string, statement: string) {
  const inRun = statement.replace("RUN", `chain = (select id from chains where ref = '${ref}')`);
  return server.call("sql", `do $$ begin set local session_replication_role = replica; ${inRun}; end $$`);
}

test("a changed result and a deleted step are told in words and marked in place", async ({ page, project, server }) => {
  const ref = await openRun(page, project, runOf().whole(4));
  await expect(integrityOf(page)).toContainText("Verified");
  await tamper(server, ref, "update records set rest = replace(rest, 'ok', 'error') where RUN and position = 5");
  await tamper(server, ref, "delete from records where RUN and position = 8");
  await page.reload();
  await expect(integrityOf(page)).toContainText("Broken");
  await expect(page.getByText("Record 5 does not match its hash.")).toBeVisible();
  await expect(stepRow(page, 2)).toContainText("Broken here");
  await expect(stepRow(page, 1)).not.toContainText("Broken here");
  await expect(rowsOf(page).nth(4)).toContainText("The record for this row is gone");
  await page.getByRole("link", { name: "Show the place" }).first().click();
  await expect(page).toHaveURL(/\?step=2$/);
  await expect(panelOf(page)).toContainText("Record 5 does not match its hash.");
  await expectAccessible(page);
});

for (const statement of [
  "update records set rest = 'not JSON' where RUN",
  `update records set rest = (rest::jsonb || '{"name":{},"labels":7,"subjects":3,"role":"x","kind":{},"expiresAt":"x","dropped":{"length":1}}')::text where RUN`,
  "update records set type = 'constructor', received_at = 'infinity' where RUN",
  "delete from records where RUN",
  "update runs set state = '{}' where RUN",
]) {
  test(`a run still opens, row by row, after: ${statement.slice(0, 60)}`, async ({ page, project, server }) => {
    const [ref] = await project.record(everyEvent("every", {}));
    await tamper(server, ref!, statement);
    await project.signIn(page);
    await page.goto(`/runs/${ref}`);
    await expect(integrityOf(page)).toContainText("Broken");
    await expect(rowsOf(page)).toHaveCount(13);
    // The rows are there before the page's script is, so the first presses may go unheard.
    await expect(async () => {
      for (let row = 0; row < 13; row++) await page.keyboard.press("j");
      await expect(page).toHaveURL(/entry=12/, { timeout: 2_000 });
    }).toPass();
    await page.getByRole("link", { name: "Intent", exact: true }).click();
    await expect(page.getByRole("region", { name: "History" })).toBeVisible();
  });
}

test("a check that did not finish never looks like a pass, even after an earlier one passed", async ({
  page,
  project,
}) => {
  await openRun(page, project, runOf().whole(1));
  await page.route("**/verify", (route) => route.abort());
  await page.reload();
  await expect(integrityOf(page)).toHaveText("Check did not finish");
  await expect(page.getByText("This run has not been verified. The server cannot be reached.")).toBeVisible();
  await page.unroute("**/verify");
  await page.getByRole("button", { name: "Verify again" }).click();
  await expect(integrityOf(page)).toContainText("Verified");
});
