import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DAY_MS } from "@/lib/core/retention";
import { runOf } from "../support/events";
import { digestOfText } from "../support/governance";
import { scratchFolder } from "./support/cluster";
import { startLoad } from "./support/load";
import { DATABASES, emptySite, eventually } from "./support/site";

/** Past both windows, so that a server which believed it would remove every run. */
const LEAP_MS = 730 * DAY_MS;

test.each(DATABASES)("%s: a clock that jumps two years either way expires nothing", async (database) => {
  const file = join(scratchFolder(), "offset");
  const setOffset = (ms: number) => writeFileSync(file, String(ms));
  setOffset(0);
  const shifted = `--import ${join(import.meta.dirname, "support/shifted-clock.js")}`;
  const site = await (await emptySite(database, { NODE_OPTIONS: shifted, CLOCK_OFFSET_FILE: file })).setUp();
  const load = startLoad(site);
  const refs = [await site.record(runOf().whole(1))];
  const expectAllReadable = async () => {
    for (const ref of refs) {
      expect((await site.fetch(`/runs/${ref}/content/${digestOfText("result of 1")}`)).status).toBe(200);
    }
  };

  for (const offsetMs of [LEAP_MS, -LEAP_MS, 0]) {
    setOffset(offsetMs);
    site.server.child.kill("SIGUSR2");
    await load.flows();
    refs.push(await site.record(runOf().whole(1)));
    await expectAllReadable();
    expect(await site.metric("clock_doubted")).toBe(offsetMs === 0 ? 0 : 1);
  }
  await load.finish();
  expect(await site.command("sweep")).toMatchObject({ pieces: 0, removedRuns: 0 });

  // A server that starts under the wrong date has no better one, and holds its sweep back.
  await site.kill();
  setOffset(LEAP_MS);
  await site.start();
  await eventually(async () => expect(await site.metric('job_failures_total{job="sweep"}')).toBe(0));
  setOffset(0);
  site.server.child.kill("SIGUSR2");
  await eventually(expectAllReadable);
  expect(await site.command("verify")).toMatchObject({ ok: true, removed: 0 });
});
