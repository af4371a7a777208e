import { expect, test } from "vitest";
import { buryRun, finishRemovals } from "@/lib/features/tombstones/remove-run";
import { removeRun } from "@/tests/support/remove-run";
import { runOf } from "../support/events";
import { storeForFile } from "../support/store";

const store = storeForFile();
const ERASED = { reason: "erased", basis: "erasure 1" } as const;
const CHARGE = { tool: "charge", effect: "write", idempotencyKey: true, args: { json: { cents: 500 } } };

const idOf = async (ref: string) => (await store.rows(`select id from chains where ref = '${ref}'`))[0].id;
const remove = async (ref: string) => removeRun(store.ctx, await idOf(ref), ERASED);
const failures = async () => (await store.operator.post("/verify")).body.failures;

async function rowsOf(ref: string) {
  const id = await idOf(ref);
  const tables = ["records", "seals", "contents", "runs", "run_facets"];
  const counts = tables.map((table) => `(select count(*) from ${table} where chain = ${id})`);
  return (await store.rows(`select (${counts.join(" + ")})::int as count`))[0].count;
}

test("a removed run leaves lists, reads as gone to its own project only, and raises no alarm", async () => {
  const { ref, head } = await store.key.record(runOf().whole(2));
  const tombstone = await remove(ref);
  expect(tombstone).toMatchObject({ ...ERASED, ref, records: 6, head, wasSound: true });
  expect(await remove(ref)).toEqual(tombstone);
  expect(await rowsOf(ref)).toBe(0);
  expect((await store.key.get("/runs")).body.items).toEqual([]);
  expect(await store.key.get(`/runs/${ref}`)).toMatchObject({ status: 410, body: { code: "run_removed", tombstone } });
  const stranger = await store.keyWith(["read"], await store.newProject());
  expect((await stranger.get(`/runs/${ref}`)).status).toBe(404);
  expect(await failures()).toEqual([]);
});

test("neither a resend, a further event, an import nor a restart brings a removed run back", async () => {
  const run = runOf();
  const events = [run.started(), run.step(1)];
  const { ref } = await store.key.record(events);
  await remove(ref);
  expect(await store.key.refusal([run.result(1)])).toBe("run_removed");
  expect(await store.key.refusal(events)).toBe("run_removed");
  expect(await store.key.refusal([runOf().started({ restartOf: run.runId })])).toBe("run_removed");
  const body = events.map((event) => JSON.stringify(event)).join("\n");
  const imported = await (await store.key.fetch("/imports", { method: "POST", body })).json();
  expect(imported).toMatchObject({ runs: 0, errors: [{ message: expect.stringContaining("were erased") }] });
  expect(await rowsOf(ref)).toBe(0);
});

test("a successor cannot repeat a removed run's effect, and can still have new ones", async () => {
  const [first, second] = [runOf(), runOf()];
  const { ref, steps } = await store.key.record([first.started(), first.step(1, CHARGE), first.result(1)]);
  await store.key.record([second.started({ restartOf: first.runId })]);
  const replayed = second.step(1, CHARGE);
  expect((await store.key.record([replayed])).steps[0].action).toBe("replay");
  await remove(ref);

  expect(await store.key.refusal([replayed])).toBe("effect_removed");
  expect(await store.key.refusal([second.step(2, CHARGE)])).toBe("effect_removed");
  const other = await store.key.record([second.step(2, { ...CHARGE, args: { json: { cents: 1 } } })]);
  expect(other.steps[0].action).toBe("dispatch");
  expect(JSON.stringify(await store.rows("select * from spent_keys"))).not.toContain(steps[0].key.slice(7, 39));
  expect(await failures()).toEqual([]);
});

test("a removal that is cut short raises no alarm, and the job finishes it", async () => {
  const { ref } = await store.key.record(runOf().whole(1_100));
  const id = await idOf(ref);
  await store.ctx.db.transaction((tx) => buryRun(store.ctx, tx, id, ERASED));
  expect(await rowsOf(ref)).toBeGreaterThan(0);
  expect((await store.key.get(`/runs/${ref}`)).status).toBe(410);
  expect(await failures()).toEqual([]);
  while (await finishRemovals.run(store.ctx));
  expect(await rowsOf(ref)).toBe(0);
});
