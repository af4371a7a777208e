import { runOf } from "../support/events";
import { startIdentityProvider } from "../support/identity-provider";
import { expectAccessible } from "./support/axe";
import { PASSWORD, startServer } from "./support/server";
import { createProject, expect, test } from "./support/test";

test("the access log shows who opened a run's content, and why, with their reads in one row", async ({
  page,
  project,
}) => {
  await project.signIn(page);
  const [ref] = await project.record(runOf().whole(1));
  await page.request.post(`/api/v1/runs/${ref}/access`, { data: { reason: "Incident <b>4471</b>" } });
  await page.goto("/access-log");
  await page.getByRole("searchbox", { name: "Search" }).fill("4471");
  await page.getByRole("button", { name: "Search", exact: true }).last().click();
  await expect(page.locator("tbody tr")).toHaveText([/Reason given.*Incident <b>4471<\/b>/]);

  const [{ args, result, observation }] = (await (await page.request.get(`/api/v1/runs/${ref}/steps`)).json()).items;
  for (const { digest } of [args, result, observation]) await page.request.get(`/api/v1/runs/${ref}/content/${digest}`);
  await page.reload();
  await expect(page.locator("tbody tr")).toHaveText([/Content read.*3 reads.*4471/, /Reason given/]);
  await page.getByText("3 reads").click();
  await expect(page.locator("tbody").getByRole("listitem").first()).toContainText(observation.digest.slice(7, 17));
  await expectAccessible(page);
});

test("a person changes their password and stays signed in", async ({ page, project }) => {
  await project.signIn(page, ["viewer"]);
  await page.goto("/account");
  await page.getByLabel("Current password").fill(PASSWORD);
  await page.getByLabel("New password").fill("another long password");
  await page.getByRole("button", { name: "Change password" }).click();
  await expect(page.getByText("Your password is changed")).toBeVisible();
  await page.reload();
  await expect(page.getByRole("heading", { name: "Your account" })).toBeVisible();
});

test("single sign-on leads back to the page that was asked for, or says why it cannot", async ({ page }) => {
  test.slow();
  const provider = await startIdentityProvider();
  const server = await startServer(provider.env);
  try {
    provider.register(server.url);
    await server.call("setUp");
    await createProject(server, "Main");
    const signOn = async (groups: string[]) => {
      provider.people.current = { sub: "1", email: "responder@example.com", groups };
      await page.goto(`${server.url}/runs`);
      await page.getByRole("link", { name: "Use single sign-on" }).click();
    };
    await signOn([]);
    await expect(page.getByText("None of your groups has a role here")).toBeVisible();
    await signOn(["security"]);
    await expect(page.getByRole("heading", { name: "Runs", exact: true })).toBeVisible();
  } finally {
    provider.stop();
    await server.stop();
  }
});
