import { startReceiver } from "@/tests/support/receiver";
import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/test";

test("an admin adds a target, and a test to a private address is refused and logged", async ({
  page,
  project,
  server,
}) => {
  const receiver = await startReceiver();
  await project.signIn(page);
  await page.goto("/settings/alerts");
  await page.getByRole("button", { name: "New target" }).click();
  await page.getByLabel("Name").fill("On call");
  await page.getByLabel("Address").fill(receiver.url);
  await page.getByRole("button", { name: "Add target" }).click();
  await expect(page.getByText("This address is private")).toBeVisible();
  await page.getByLabel("Address").fill(`http://localhost:${receiver.port}/hook`);
  await page.getByRole("button", { name: "Add target" }).click();
  await expect(page.getByText(/whsec_/)).toBeVisible();
  await page.getByRole("button", { name: "Done" }).click();

  await page.getByRole("button", { name: "Send a test" }).click();
  await expect(page.getByText("Not delivered. This address is private")).toBeVisible();
  await expect(page.getByRole("table", { name: "Deliveries" })).toContainText("Failed");
  await expectAccessible(page);
  expect(receiver.received).toEqual([]);
  expect(await server.call("contacted")).toEqual(["localhost"]);
  receiver.close();
});
