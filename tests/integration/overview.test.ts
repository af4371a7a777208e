import { expect, test } from "vitest";
import { RANGE_NAMES } from "@/lib/core/run/activity";
import { getOverview } from "@/lib/features/overview/get-overview";
import { listRuns } from "@/lib/features/runs/list-runs";
import { runOf } from "@/tests/support/events";
import { storeForFile } from "@/tests/support/store";

const store = storeForFile();

test("in every range, each count equals the list of runs behind it", async () => {
  const actor = await store.key.actor();
  expect(await getOverview(store.ctx, actor, {})).toBeNull();
  for (const hoursAgo of [0, 0.5, 5, 100, 500, 1_000, 3_000]) {
    store.clock.offsetMs = -hoursAgo * 3_600_000;
    const open = runOf();
    await store.key.record(runOf().whole(2));
    await store.key.record([open.started(), open.denied(1)]);
  }
  store.clock.offsetMs = 0;
  await (await store.keyWith(["ingest"], await store.newProject())).record(runOf().whole(1));

  const totals = [];
  for (const range of RANGE_NAMES) {
    const { total, buckets } = (await getOverview(store.ctx, actor, { range }))!;
    totals.push([total.runs, total.steps, total.denials]);
    for (const { from, to, outcomes } of [total, ...buckets]) {
      const listed: Record<string, number> = {};
      for (const { outcome } of (await listRuns(store.ctx, actor, { from, to })).items) {
        listed[outcome] = (listed[outcome] ?? 0) + 1;
      }
      expect(outcomes).toEqual(listed);
    }
  }
  expect(totals).toEqual([2, 3, 4, 5, 6].map((pairs) => [2 * pairs, 2 * pairs, pairs]));
});

test("counting in parts gives the same, and a count that runs out of time says how far back it got", async () => {
  const actor = await store.key.actor();
  const overview = (budget?) => getOverview(store.ctx, actor, { range: "90d" }, budget);
  expect(await overview({ ms: 60_000, runsAtOnce: 1 })).toEqual({ ...(await overview()), complete: true });

  const { total, complete } = (await overview({ ms: 0, runsAtOnce: 3 }))!;
  const { items } = await listRuns(store.ctx, actor, { from: total.from });
  expect([complete, total.runs]).toEqual([false, items.length]);
  expect(total.runs).toBeLessThan(12);
});
