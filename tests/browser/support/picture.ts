import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expectAccessible } from "./axe";

/** Checks a page that the docs show. With INTENTLOG_PICTURES set to a folder, it also leaves its picture there. */
export async function picture(page: Page, name: string) {
  await expectAccessible(page);
  const folder = process.env.INTENTLOG_PICTURES;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
}
