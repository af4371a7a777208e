import { readFileSync } from "node:fs";
import { DAY_MS } from "@/lib/core/retention";
import { runOf } from "@/tests/support/events";
import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/test";

test("shortening the policy shows what would go, asks for the word, and leaves a printable version", async ({
  page,
  project,
  server,
}) => {
  await project.record(runOf().whole(2));
  await server.call("setClockOffset", 3 * DAY_MS);
  await project.signIn(page, ["governance"]);
  await page.goto("/governance");
  await expect(page.getByText("The policy is provisional")).toBeVisible();
  await expect(
    page.getByRole("table", { name: "Content by age" }).getByRole("row", { name: "1 to 7 days" }),
  ).toContainText("7 pieces");
  await expectAccessible(page);

  await page.getByRole("link", { name: "See the policy" }).click();
  await page.getByRole("link", { name: "Review and adopt" }).click();
  await page.getByRole("button", { name: "Add an exception" }).click();
  await page.getByLabel("Tool", { exact: true }).fill("get_order");
  await page.getByLabel("Days", { exact: true }).fill("400");
  await page.getByRole("button", { name: "Preview the change" }).click();
  await expect(page.getByText("Content cannot be kept longer than its records")).toBeVisible();
  await page.getByLabel("Days", { exact: true }).fill("1");
  await page.getByLabel("Rationale").fill("Orders hold addresses.\nThey go sooner.");
  await page.getByRole("button", { name: "Preview the change" }).click();

  const dialog = page.getByRole("dialog", { name: "Save version 2?" });
  await expect(dialog).toContainText("On saving, 5 pieces");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Shorten and save" }).click();
  await expect(dialog.getByLabel(/Type "shorten"/)).toBeFocused();
  await dialog.getByLabel(/Type "shorten"/).fill("shorten");
  await dialog.getByRole("button", { name: "Shorten and save" }).click();

  await expect(page.getByRole("region", { name: "History" }).getByRole("listitem").first()).toContainText(
    "Tool get_order1 day",
  );
  await expect(page.getByText("The policy is provisional")).toBeHidden();
  await expectAccessible(page);
  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("heading", { name: "Retention policy of Payments" })).toBeVisible();
  await expect(page.getByRole("navigation", { name: "Governance" })).toBeHidden();
});

test("an erasure waits for a hold, goes on at its release, and ends in a certificate", async ({ page, project }) => {
  const [ref] = await project.record(runOf("refund-1").whole(1, { subjects: ["customer-7"] }));
  await project.signIn(page, ["governance"]);
  await page.goto(`/runs/${ref}`);
  await page.getByRole("button", { name: "More" }).click();
  await page.getByRole("link", { name: "Legal holds" }).click();
  await page.getByRole("button", { name: "Place a hold" }).click();
  await page.getByLabel("Reason").fill("<b>Dispute</b>");
  await page.getByLabel("Review by").fill("2099-01-01");
  await page.getByRole("button", { name: "Place hold" }).click();
  await expect(page.getByRole("row", { name: "<b>Dispute</b>" })).toContainText(/Run refund-1.*Stands/);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Erasures" }).click();
  await page.getByRole("button", { name: "Export a subject's data" }).click();
  await page.getByLabel("Subject id").fill("customer-7");
  await page.getByLabel("Reason").fill("Access request");
  const [exported] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("dialog").getByRole("button", { name: "Export", exact: true }).click(),
  ]);
  expect(readFileSync(await exported.path(), "utf8")).toContain("result of 1");

  await page.getByLabel("Scope", { exact: true }).selectOption("subject");
  await page.getByLabel("Subject id").fill("customer-7");
  await page.getByRole("button", { name: "Preview the erasure" }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("A legal hold keeps 1 more run");
  await dialog.getByLabel("Reason").fill("Request from customer-7");
  await dialog.getByLabel("Type customer-7 to confirm").fill("customer");
  await dialog.getByRole("button", { name: "Erase content" }).click();
  await expect(dialog).toContainText("That is not the name shown");
  await expectAccessible(page);
  await dialog.getByLabel("Type customer-7 to confirm").fill("customer-7");
  await dialog.getByRole("button", { name: "Erase content" }).click();
  await expect(page.getByText("A legal hold keeps 1 run")).toBeVisible();
  await expect(page.getByText("Request from [subject]")).toBeVisible();
  const erasureUrl = page.url();

  await page.goto("/governance/holds");
  await page.getByRole("button", { name: "Release" }).click();
  await page.getByLabel("Reason").fill("Settled");
  await page.getByRole("button", { name: "Release hold" }).click();
  await expect(page.getByText(/^Released/)).toBeVisible();

  await page.goto(erasureUrl);
  await expect(page.getByRole("region", { name: "Certificate" })).toContainText(
    /Signature checked.*5 pieces.*refund-1/,
  );
  await expectAccessible(page);
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Download certificate" }).click(),
  ]);
  expect(JSON.parse(readFileSync(await saved.path(), "utf8"))).toMatchObject({ status: "done", erased: [{ ref }] });
  await page.goto(`/runs/${ref}?step=1`);
  await expect(page.getByText(/^Erased .* at the request of governance/).first()).toBeVisible();
});

test("an overdue review and an expiring checkpoint show to everyone, and only governance may act", async ({
  page,
  project,
  server,
}) => {
  await server.call("setClockOffset", 70 * DAY_MS);
  const run = runOf("paused");
  await project.record([run.started(), run.checkpoint()]);
  await server.call("setClockOffset", 95 * DAY_MS);
  await project.signIn(page, ["viewer"]);
  await page.goto("/governance");
  await expect(page.getByText("The policy's review is overdue")).toBeVisible();
  await expect(page.getByRole("table", { name: "Expiring checkpoints" })).toContainText("paused");

  await page.getByRole("link", { name: "Retention policy" }).click();
  await expect(page.getByRole("button", { name: "Review and adopt" })).toHaveAccessibleDescription(/governance role/);
  for (const path of ["policy/edit", "holds", "erasures"]) {
    await page.goto(`/governance/${path}`);
    await expect(page.getByText("You do not have permission")).toBeVisible();
  }
});
