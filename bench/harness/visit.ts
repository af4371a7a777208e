import type { Browser, Cookie, Request } from "@playwright/test";

export interface Destination {
  url: string;
  /** An XPath to something that a step's row shows. */
  step: string;
  cookies?: Cookie[];
}

export interface Visit {
  ms: number;
  sentBytes: number;
  unpackedBytes: number;
}

const PATIENCE_MS = 120_000;

/** Runs in the page from its start, so that the time is the browser's own and not the driver's. */
const watchFor = (step: string): string => `{
  const find = () => document.evaluate(${JSON.stringify(step)}, document, null, XPathResult.FIRST_ORDERED_NODE_TYPE);
  const look = () => find().singleNodeValue?.checkVisibility()
    ? setTimeout(() => { window.stepsShownMs = performance.now() })
    : requestAnimationFrame(look);
  requestAnimationFrame(look);
}`;

/** Opens a page in a new browser context, whose cache is empty. Scripts are weighed only if asked: that takes longer. */
export async function visit(
  browser: Browser,
  { url, step, cookies = [] }: Destination,
  weighs = false,
): Promise<Visit> {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  await context.addCookies(cookies);
  await context.addInitScript(watchFor(step));
  const page = await context.newPage();
  const scripts: Request[] = [];
  page.on("request", (request) => request.resourceType() === "script" && scripts.push(request));

  await page.goto(url, { waitUntil: weighs ? "networkidle" : "load", timeout: PATIENCE_MS });
  const shown = await page.waitForFunction(() => Reflect.get(window, "stepsShownMs"), null, {
    polling: 100,
    timeout: PATIENCE_MS,
  });
  const found = { ms: await shown.jsonValue(), sentBytes: 0, unpackedBytes: 0 };
  for (const script of weighs ? scripts : []) {
    found.sentBytes += (await script.sizes()).responseBodySize;
    found.unpackedBytes += (await (await script.response())?.body())?.length ?? 0;
  }
  await context.close();
  return found;
}
