import { readFileSync } from "node:fs";
import { runOf } from "../support/events";
import { everyEvent } from "../support/every-event";
import { expectAccessible } from "./support/axe";
import { giveReason, openRun, panelOf, stepRow, viewerOf } from "./support/run-page";
import { expect, test } from "./support/test";

function oneStep(args: object, result: object = { text: "done" }) {
  const run = runOf();
  return [run.started(), run.step(1, { args }), run.result(1, { result }), run.ended(1)];
}

test("a viewer sees structure only, and why", async ({ page, project }) => {
  await openRun(page, project, oneStep({ text: "marker" }), "?step=1", ["viewer"]);
  await expect(page.getByText("You see structure only. To read content, you need the responder")).toBeVisible();
  await expect(viewerOf(page, "Arguments")).toContainText("Kept until");
  expect(await page.content()).not.toMatch(/marker|Refund order 1/);
});

test("one reason opens the run's content, exactly as it was sent", async ({ page, project }) => {
  const args = '{"id":9007199254740993,"as text":"9007199254740993","__proto__":{"constructor":1},"toJSON":null}';
  const twice = '{"amount":1,"amount":999}';
  await openRun(page, project, oneStep({ text: args }, { text: twice }), "?step=1");
  expect(await page.content()).not.toContain("9007199254740993");
  await viewerOf(page, "Arguments").getByRole("button", { name: "Give a reason" }).click();
  await expect(page.getByLabel("Reason to read content")).toBeFocused();
  await giveReason(page);

  await expect(viewerOf(page, "Arguments").getByRole("listitem")).toHaveText([
    "id: 9007199254740993",
    "as text: 9007199254740993",
    /^__proto__/,
    "constructor: 1",
    "toJSON: null",
  ]);
  await expect(viewerOf(page, "Arguments")).toContainText("Hash checked in this browser");
  await expect(viewerOf(page, "Result")).toContainText(`${twice}Shown as sent`);
  await expectAccessible(page);
  await page.reload();
  await expect(viewerOf(page, "Result")).toContainText(twice);
});

test("hostile text is inert and visible in names, previews and content", async ({ page, project }) => {
  const hostile = '<script>throw 1</script><img src="/beacon">![x](/beacon) \u001b[31m \u202egnp.exe';
  const shown = hostile.replace("\u001b", "⟨U+001B⟩").replace("\u202e", "⟨U+202E⟩");
  const beacons: string[] = [];
  page.on("request", (request) => request.url().endsWith("/beacon") && beacons.push(request.url()));
  await openRun(page, project, everyEvent(hostile, { name: hostile, content: { text: hostile } }), "?step=1");
  await giveReason(page);
  for (const place of [page.getByRole("heading", { level: 1 }), stepRow(page, 1), viewerOf(page, "Result")]) {
    await expect(place).toContainText(shown);
  }
  expect(await page.locator("main").innerText()).not.toContain("\u202e");
  await page.getByRole("link", { name: "Intent", exact: true }).click();
  await expect(page.getByRole("region", { name: "Assumptions" })).toContainText(shown + shown);
  expect(await page.locator("main").innerText()).not.toContain("\u202e");
  expect(beacons).toEqual([]);
});

test("likely secrets are masked in every view until asked for", async ({ page, project }) => {
  await openRun(page, project, oneStep({ json: { card: "4242 4242 4242 4242" } }), "?step=1");
  await giveReason(page);
  const viewer = viewerOf(page, "Arguments");
  await expect(stepRow(page, 1)).toContainText("card: •••");
  for (const view of ["bytes", "text", "tree"]) {
    await viewer.getByRole("button", { name: view }).click();
    await expect(viewer.getByRole("group", { name: `Arguments, as ${view}` })).toContainText("••");
    expect(await page.locator("main").innerText()).not.toMatch(/4242 42|34 32 34 32/);
  }
  await viewer.getByRole("button", { name: "Reveal" }).click();
  await expect(viewer).toContainText("4242 4242 4242 4242");
});

test("bytes that were changed on the way are called out", async ({ page, project }) => {
  await page.route("**/content/*", (route) => route.fulfill({ body: "other bytes" }));
  await openRun(page, project, oneStep({ text: "sent" }), "?step=1");
  await giveReason(page);
  await expect(viewerOf(page, "Arguments")).toContainText("These bytes do not match the digest");
});

test("a 10 MB result loads on demand, in part, and downloads whole", async ({ page, project }) => {
  const text = "日本語 line\n".repeat(700_000);
  const sizes: number[] = [];
  page.on(
    "response",
    async (response) =>
      response.url().includes("/content/") && sizes.push((await response.body().catch(() => "")).length),
  );
  await openRun(page, project, oneStep({ text: "x" }, { text }), "?step=1");
  await giveReason(page);
  const viewer = viewerOf(page, "Result");
  await viewer.getByRole("button", { name: "Show the first 64 KiB" }).click();
  await expect(viewer).toContainText("A part cannot be hash-checked");
  await expect.poll(() => Math.max(...sizes)).toBe(65_536);

  await viewer.getByRole("button", { name: /^Load all 10 MiB/ }).click();
  await expect(viewer).toContainText("Hash checked in this browser");
  expect((await viewer.innerText()).length).toBeLessThan(20_000);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    viewer.getByRole("link", { name: "Download" }).click(),
  ]);
  expect(readFileSync(await download.path(), "utf8") === text).toBe(true);
});

test("content that is gone says why, and a file can be checked against its digest", async ({
  page,
  project,
  server,
}) => {
  const [ref] = await project.record(
    oneStep({ json: { b: 1, a: 2 } }, { digest: `sha256:${"1".repeat(64)}`, size: 5 }),
  );
  await server.call("setClockOffset", 31 * 86_400_000);
  await project.signIn(page);
  await page.goto(`/runs/${ref}?step=1`, { waitUntil: "networkidle" });
  const viewer = viewerOf(page, "Arguments");
  await expect(viewer).toContainText(/Expired \d{4}-\d\d-\d\d \d\d:\d\d UTC, under retention policy version 1/);
  await expect(viewerOf(page, "Result")).toContainText("Never stored: the executor sent only its digest");
  for (const [text, verdict] of [
    ['{"a":2,"b":1}', "byte for byte"],
    ['\ufeff{ "b": 1,\r\n"a": 2 }\r\n', "the same JSON"],
    ['{"a":2,"b":2}', "is not the content"],
  ] as const) {
    await viewer
      .getByLabel("Check a file")
      .setInputFiles({ name: "a.json", mimeType: "text/plain", buffer: Buffer.from(text) });
    await expect(viewer.getByRole("status")).toContainText(verdict);
  }
  await expect(panelOf(page).getByRole("link", { name: "Download" })).toHaveCount(0);
  await expectAccessible(page);
});
