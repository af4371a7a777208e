import type { Page } from "@playwright/test";
import { runOf } from "@/tests/support/events";
import { transcript } from "@/tests/support/findings";
import { openRun } from "./support/run-page";
import { expect, test } from "./support/test";

/** Opens a page, and holds its scripts back until `act` is done. */
async function beforeScripts(page: Page, path: string, act: () => Promise<unknown>) {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/_next/**/*.js*", (route) => released.then(() => route.continue()));
  await page.goto(path, { waitUntil: "commit" });
  await act();
  release();
}

test("a press, a file and a choice that come before the page's script are not lost", async ({ page, project }) => {
  const [ref] = await project.record([runOf().started()]);
  await project.signIn(page);
  await beforeScripts(page, `/runs/${ref}`, async () => {
    await page.getByRole("button", { name: "Halt" }).click();
    await expect(page.locator(":popover-open")).toHaveText("Loading…");
  });
  await expect(page.getByRole("button", { name: "Halt 1 run" })).toBeVisible();

  const buffer = Buffer.from(JSON.stringify(transcript("Find it", ["search", "{}", "Found"])));
  const file = { name: "run.json", mimeType: "application/json", buffer };
  await beforeScripts(page, "/import", () => page.getByLabel("Choose files").setInputFiles(file));
  await expect(page.getByRole("region", { name: "Finished 1 file" })).toContainText("1 new run");

  await beforeScripts(page, "/governance/erasures", () =>
    page.getByLabel("Scope", { exact: true }).selectOption("subject"),
  );
  await expect(page.getByLabel("Subject id")).toBeVisible();
});

test("what is typed straight after Ctrl-K reaches the palette whole", async ({ page, project }) => {
  await project.signIn(page);
  await page.goto("/runs", { waitUntil: "networkidle" });
  await page.keyboard.press("Control+k");
  await page.keyboard.type("GB29NWBK");
  await expect(page.getByRole("combobox")).toHaveValue("GB29NWBK");
});

test("a tab that is pressed straight after a row opens, and Back returns to the row", async ({ page, project }) => {
  await openRun(page, project, runOf().whole(2));
  await page.evaluate(() => {
    for (const link of ['a[href="?step=2"]', 'a[href$="?tab=intent"]'])
      document.querySelector<HTMLElement>(link)!.click();
  });
  await expect(page.getByRole("region", { name: "History" })).toBeVisible();
  await page.goBack();
  await expect(page).toHaveURL(/\?step=2$/);
});
