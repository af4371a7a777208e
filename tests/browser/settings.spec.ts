import { runOf } from "@/tests/support/events";
import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/test";

test("a key is shown once, works within its scopes, and stops when revoked", async ({ page, project, request }) => {
  await project.signIn(page);
  await page.goto("/settings/keys");
  await page.getByRole("button", { name: "New key" }).click();
  await page.getByLabel("Name").fill("Reporting");
  await page.getByRole("checkbox", { name: /^ingest/ }).uncheck();
  await page.getByRole("button", { name: "Create key" }).click();
  await expect(page.getByRole("group", { name: "Scopes" }).getByText("Choose at least one scope")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("checkbox", { name: /^read/ }).check();
  await page.getByRole("button", { name: "Create key" }).click();
  const key = await page.getByRole("group", { name: "API key", exact: true }).innerText();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "New key" })).toBeFocused();
  expect(await (await page.reload())!.text()).not.toContain(key);

  const headers = { authorization: `Bearer ${key}` };
  expect((await request.get("/api/v1/runs", { headers })).status()).toBe(200);
  expect((await request.post("/api/v1/events", { headers, data: { events: [] } })).status()).toBe(403);
  const row = page.getByRole("row", { name: "Reporting" });
  await row.getByRole("button", { name: "Revoke" }).click();
  await page.getByRole("button", { name: "Revoke key" }).click();
  await expect(row).toContainText("Revoked");
  expect((await request.get("/api/v1/runs", { headers })).status()).toBe(401);
});

test("a tool's guessed effect can be corrected and put back, whatever its name", async ({ page, project }) => {
  const run = runOf();
  await project.record([run.started(), run.step(1, { tool: "get\norder" })]);
  await project.signIn(page);
  await page.goto("/settings/tools");
  const row = page.getByRole("row", { name: "get order" });
  await expect(row).toContainText("ReadsGuessed");
  await row.getByRole("button", { name: "Treat as a write" }).click();
  await expect(row).toContainText("WritesCorrected");
  await row.getByRole("button", { name: "Use the guess" }).click();
  await expect(row).toContainText("ReadsGuessed");
});

test("a new project has its own retention, and a link reopens its own project", async ({ page, project }) => {
  await project.record(runOf("payments-run").whole(1));
  await project.signIn(page);
  await page.goto("/runs?tool=get_order");
  const link = page.url();

  await page.goto("/settings/projects");
  await page.getByRole("button", { name: "New project" }).click();
  await page.getByLabel("Project name").fill("Research");
  await page.getByLabel("Days to keep content").fill("0");
  await page.getByLabel("Days to keep records").fill("200");
  await page.getByLabel("Why these windows").fill("No content is needed.");
  await page.getByRole("button", { name: "Create project" }).click();
  await expect(page.getByRole("button", { name: "Project Research" })).toBeVisible();
  await page.goto("/governance/policy");
  await expect(page.getByRole("main")).toContainText(/never stored/i);

  await page.goto(link);
  await expect(page.getByText("payments-run")).toBeVisible();
  await page.getByRole("button", { name: "Project Payments" }).click();
  await page.getByRole("link", { name: "Research" }).click();
  await expect(page.getByText("This project has no runs yet")).toBeVisible();
});
