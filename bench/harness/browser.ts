import { type Browser, type Cookie, chromium } from "@playwright/test";
import { ensureBrowser } from "@/scripts/steps/browser.js";
import { ADMIN, type Store } from "./store";

/** No other host resolves, so that a peer's remote fonts neither load nor hold up its page. */
const LOOPBACK_ONLY = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

export async function withBrowser<Value>(use: (browser: Browser) => Promise<Value>): Promise<Value> {
  const browser = await chromium.launch({ executablePath: await ensureBrowser(), args: LOOPBACK_ONLY });
  return use(browser).finally(() => browser.close());
}

/** The cookies of the administrator's session. */
export async function signIn(browser: Browser, { url }: Store): Promise<Cookie[]> {
  const page = await browser.newPage();
  await page.goto(`${url}/sign-in`);
  await page.getByLabel("Email").fill(ADMIN.email);
  await page.getByLabel("Password").fill(ADMIN.password);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.waitForURL(({ pathname }) => pathname !== "/sign-in");
  return page
    .context()
    .cookies()
    .finally(() => page.close());
}
