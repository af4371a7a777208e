import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { DAY_MS } from "@/lib/core/retention";
import { SILENCE_MS } from "@/lib/core/run/outcome";
import { recordEvents } from "@/lib/features/ingest/record-events";
import { getOverview } from "@/lib/features/overview/get-overview";
import { openContext } from "@/lib/main/open-context";
import { SERVER_URL } from "../support/database";
import { runOf } from "../support/events";
import { storeForFile } from "../support/store";

const store = storeForFile();
const get = async (path: string) => (await store.key.get(path)).body;

beforeAll(() => void vi.stubEnv("TZ", "America/Los_Angeles"));
afterAll(() => void vi.unstubAllEnvs());

test("with the database in Seoul and the server in Los Angeles, 23:30Z is one instant, hash and expiry", async () => {
  const name = SERVER_URL && new URL(store.env.DATABASE_URL).pathname.slice(1);
  await store.rows(`${name ? `alter database ${name} ` : ""}set timezone = 'Asia/Seoul'`);
  const instant = `${new Date().getUTCFullYear() + 1}-03-01T23:30:00.000Z`;
  const now = () => new Date(instant);
  expect(now().getHours()).toBe(15);
  const ctx = name ? await openContext(store.ctx.settings, now) : { ...store.ctx, now, shared: (_, make) => make() };
  const [{ ref }] = (await recordEvents(ctx, await store.key.actor(), { events: runOf().whole(1) })).runs;
  const chart = await getOverview(ctx, await store.key.actor(), { range: "30d" });
  if (name) await ctx.db.close();
  expect(chart?.buckets.at(-1)).toMatchObject({ from: instant.replace("23:30", "00:00"), runs: 1 });

  expect(await get(`/runs/${ref}`)).toMatchObject({ startedAt: instant, integrity: "verified" });
  const [step] = (await get(`/runs/${ref}/steps`)).items;
  expect([step.receivedAt, step.args.until]).toEqual([instant, instant.replace("03-01", "03-31")]);
  const [day, next] = [instant.slice(0, 10), instant.slice(0, 10).replace("03-01", "03-02")];
  expect((await get(`/runs?from=${day}&to=${next}`)).items).toHaveLength(1);
  expect((await get(`/runs?from=${next}`)).items).toHaveLength(0);
  expect((await get(`/runs?from=${next}T08:30:00%2B09:00`)).items).toHaveLength(1);
});

test("an executor's clock changes neither the order of steps, their retention, nor when its run counts as silent", async () => {
  const at = (hours: number) => ({ at: new Date(Date.now() + hours * 3_600_000).toISOString() });
  const run = runOf();
  const { ref } = await store.key.record([
    run.started(at(-1)),
    run.step(1, at(1)),
    run.step(2, at(-1)),
    run.result(1, at(0)),
  ]);
  const rows = (await get(`/runs/${ref}/timeline`)).items.slice(1);
  expect(rows.map(({ step }) => step)).toMatchObject([{ step: 1, durationMs: null }, { step: 2 }]);
  const kept = (await get(`/runs/${ref}/steps`)).items.map(
    ({ args, receivedAt }) => Date.parse(args.until) - Date.parse(receivedAt),
  );
  expect(kept).toEqual([30 * DAY_MS, 30 * DAY_MS]);
  expect((await get(`/runs/${ref}`)).outcome).toBe("running");
  store.clock.offsetMs = SILENCE_MS + 1;
  expect((await get(`/runs/${ref}`)).outcome).toBe("stopped_reporting");
  expect((await get("/runs?outcome=stopped_reporting")).items).toMatchObject([{ ref }]);
});
