import { expect, test } from "vitest";
import { DAY_MS } from "@/lib/core/retention";
import { RUNS_LOOKED_AT } from "@/lib/features/sweep/due-runs";
import { sweepBatch } from "@/lib/features/sweep/sweep-batch";
import { runOf } from "../../support/events";
import { governedForEachTest, REVIEW } from "../../support/governance";

const store = governedForEachTest();
const RESULT = "result of 1";
const record = async (steps = 1, started = {}) => (await store.key.record(runOf().whole(steps, started))).ref;
const rules = (days: number, changes = {}) => ({
  recordDays: 365,
  contentDays: { arguments: days, observations: days, intent: days },
  exceptions: [],
  ...changes,
});

test("a change is a new version with its diff; shortening needs the word, and a stale form is refused", async () => {
  const governor = await store.member(["governance"]);
  const save = (days: number, more = {}) =>
    governor.post("/retention/policies", {
      ...rules(days),
      owner: "Privacy office",
      rationale: "For tests",
      reviewDate: REVIEW,
      replaces: 1,
      ...more,
    });
  expect((await save(7)).body.detail).toMatch(/shortens a window/);
  expect((await save(400)).body.detail).toMatch(/contentDays.arguments: Content cannot be kept longer/);
  expect((await save(30, { reviewDate: "2001-01-01" })).body.detail).toMatch(/already passed/);
  expect(await store.ok(save(7, { confirmation: "shorten" }))).toMatchObject({ version: 2, provisional: false });
  expect((await save(60)).status).toBe(409);

  const [latest, first] = (await store.ok(store.key.get("/retention/policies"))).items;
  expect(latest.changes).toContainEqual({ what: "Arguments", from: "30 days", to: "7 days" });
  expect(latest.changes.map(({ what }) => what)).not.toContain("Records");
  expect(first.provisional).toBe(true);
});

test("the preview counts exactly what saving then ends, exceptions and holds included", async () => {
  await record(3);
  await store.hold({ ref: await record(2) });
  store.pass(5);
  await record(2);
  store.pass(0.5);
  const exceptions = [{ tool: "get_order", days: 2 }];
  const preview = await store.ok((await store.admin()).post("/retention/preview", rules(30, { exceptions })));
  // Three arguments, three results, and the two observations that came after the tool's first result.
  expect(preview).toMatchObject({ shortens: true, atOnce: { pieces: 8 }, held: { pieces: 7 }, runsRemoved: 0 });
  expect(preview.byTimeLeft[1].classes).toMatchObject({ arguments: { pieces: 2 }, observations: { pieces: 3 } });

  await store.setDays(30, { exceptions });
  expect(await store.ok(store.key.get("/retention/inventory"))).toMatchObject({
    unswept: preview.atOnce,
    live: { pieces: 16 },
  });
  expect(await store.sweep()).toMatchObject(preview.atOnce);
  expect(await store.failures()).toEqual([]);
});

test("lengthening a window brings nothing back, and prolongs what had not expired", async () => {
  const old = await record();
  store.pass(31);
  const young = await record();
  await store.setDays(100);
  store.pass(50);
  expect((await store.firstStep(old)).result).toMatchObject({ state: "expired", policyVersion: 1 });
  expect(await store.sweep()).toMatchObject({ pieces: 4 });
  expect([await store.read(old, RESULT), await store.read(young, RESULT)]).toEqual([410, 200]);
});

test("a dry run counts what the sweep then removes, and the sweep records each run and policy version", async () => {
  const ref = await record(2);
  store.pass(31);
  const counted = await store.sweep({ dryRun: true });
  expect(await store.placesOf(RESULT)).not.toEqual([]);
  expect(await store.sweep()).toEqual({ ...counted, pieces: 7 });
  expect(await store.sweep()).toMatchObject({ pieces: 0 });
  expect((await store.ok(store.key.get("/sweeps"))).items).toMatchObject([{ pieces: 7, policyVersion: 1 }]);
  const [{ rest }] = await store.rows(`select rest from records where rest like '%retention.swept%'`);
  expect(JSON.parse(rest).details.expired).toEqual([{ ref, pieces: 7, policyVersion: 1 }]);
});

test("the sweep comes back to a run that gained content, or whose window was shortened, since its last look", async () => {
  const run = runOf();
  await store.key.record([run.started(), run.step(1)]);
  store.pass(31);
  await store.runJobs();
  await store.key.record([run.result(1)]);
  store.pass(10);
  expect(await store.sweep()).toMatchObject({ pieces: 0 });
  await store.setDays(5);
  await store.runJobs();
  await store.runJobs();
  expect(await store.placesOf(RESULT)).toEqual([]);
});

test("a sweep that stops inside a large run has purged what was derived, raises no alarm, and is finished later", async () => {
  await record(900);
  store.pass(31);
  const purged: string[] = [];
  const derived = [{ name: "probe", purge: async (_ctx, _tx, _chain, gone) => void purged.push(gone) }];
  const { ctx } = store.secondServer({ derived });
  const first = await sweepBatch(ctx, await store.key.actor(), { chain: 0 });
  expect([first.pieces, purged]).toEqual([2_000, ["content"]]);
  expect(await store.failures()).toEqual([]);
  expect(await store.sweep()).toMatchObject({ pieces: 701 });
});

test("a sweep passes a bounded number of waiting runs a turn, and reaches a due run behind them", async () => {
  await store.key.record(Array.from({ length: RUNS_LOOKED_AT }, () => runOf().started()));
  await record();
  store.pass(31);
  await store.rows(`insert into sweep_schedule (chain, due_at, records, policy_version)
    select id, '9999-01-01', records, 1 from chains join runs on chain = id where steps = 0`);
  const actor = await store.key.actor();
  const first = await sweepBatch(store.ctx, actor, { chain: 0 });
  expect(first.pieces).toBe(0);
  expect((await sweepBatch(store.ctx, actor, first.next)).pieces).toBeGreaterThan(0);
});

test("bytes that a run is sent again count from then, and the run still verifies once they expire", async () => {
  const run = runOf();
  const { ref } = await store.key.record([run.started(), run.step(1), run.result(1)]);
  store.pass(20);
  await store.key.record([run.step(2, { tool: "other" }), run.result(2, { result: { text: RESULT } })]);
  store.pass(20);
  await store.sweep();
  expect(await store.read(ref, RESULT)).toBe(200);
  store.pass(11);
  await store.sweep();
  expect(await store.placesOf(RESULT)).toEqual([]);
  expect(await store.failures()).toEqual([]);
});

test.each([
  ["before the first have expired", 20, false],
  ["once they have expired", 31, false],
  ["once they have been swept", 31, true],
])("bytes that come again %s do not bring an earlier step back", async (_when, days, sweeps) => {
  const run = runOf();
  const keyed = { idempotencyKey: true, effect: "write", args: { json: { order: 1 } } };
  const { ref } = await store.key.record([run.started({ subjects: ["s"] }), run.step(1, keyed), run.result(1)]);
  const { until } = (await store.firstStep(ref)).result;
  store.pass(days);
  if (sweeps) await store.sweep();
  await store.key.record([run.step(2), run.result(2, { result: { text: RESULT } })]);
  store.pass(35 - days);
  const { steps } = await store.key.record([run.step(3, keyed), run.step(4, { args: { json: { say: RESULT } } })]);

  const [first, second] = (await store.ok(store.key.get(`/runs/${ref}/steps`))).items;
  expect([first.result, second.result]).toMatchObject([{ state: "expired", at: until }, { state: "available" }]);
  expect(steps[0]).toMatchObject({ action: "replay", result: { digest: first.result.digest } });
  expect((await store.ok(store.key.get(`/search?q=${RESULT}`))).items).toMatchObject([{ step: 2 }]);
  const { values } = await store.ok(store.key.get(`/runs/${ref}/steps/4/origins`));
  expect(values[0].from.map(({ step }) => step)).toEqual([2]);
  const body = JSON.stringify({ subject: "s", reason: "Asked for" });
  const lines = (await (await store.key.fetch("/subjects/export", { method: "POST", body })).text()).trim().split("\n");
  const results = lines.flatMap((line) => JSON.parse(line).event.result ?? []);
  expect(results.map(({ text }) => text)).toEqual([undefined, RESULT]);
  expect(await store.failures()).toEqual([]);
});

test("a step goes by its own tool's window, though the run holds the same bytes from another tool", async () => {
  const exceptions = [
    { tool: "brief", days: 1 },
    { tool: "secret", days: 0 },
  ];
  await store.setDays(30, { exceptions });
  const run = runOf();
  const calls = ["get_order", "brief", "secret"].flatMap((tool, index) => [
    run.step(index + 1, { tool }),
    run.result(index + 1, { result: { text: RESULT } }),
  ]);
  const { ref } = await store.key.record([run.started(), ...calls]);
  store.pass(2);
  const { items } = await store.ok(store.key.get(`/runs/${ref}/steps`));
  expect(items.map(({ result }) => result.state)).toEqual(["available", "expired", "never_stored"]);
});

test.each([
  ["later", ["get_order", "brief"], 0.5],
  ["a moment earlier", ["brief", "get_order"], 0],
])("a tool with a shorter window that brought the same bytes %s ends only its own step", async (_when, tools, gap) => {
  await store.setDays(30, { exceptions: [{ tool: "brief", days: 1 }] });
  const run = runOf();
  const { ref } = await store.key.record([run.started()]);
  const call = (step, tool) =>
    store.key.record([run.step(step, { tool }), run.result(step, { result: { text: RESULT } })]);
  const results = async () => (await store.ok(store.key.get(`/runs/${ref}/steps`))).items.map(({ result }) => result);
  await call(1, tools[0]);
  store.pass(gap);
  await call(2, tools[1]);
  const [long, brief] = [tools.indexOf("get_order"), tools.indexOf("brief")];
  const promised = (await results()).map(({ until }) => until);
  expect(Date.parse(promised[long]) - store.ctx.now().getTime()).toBeGreaterThan(29 * DAY_MS);

  store.pass(2);
  await store.sweep();
  expect((await results())[long]).toMatchObject({ state: "available", until: promised[long] });
  expect((await results())[brief]).toMatchObject({ state: "expired", at: promised[brief] });
  expect([await store.read(ref, RESULT), await store.failures()]).toEqual([200, []]);

  store.pass(28);
  await store.sweep();
  expect([await store.placesOf(RESULT), await store.failures()]).toEqual([[], []]);
  expect((await results()).map(({ at }) => at)).toEqual(promised);
  await call(3, "brief");
  expect((await results()).map(({ state }) => state)).toEqual(["expired", "expired", "available"]);
});

test("shortening one tool's window leaves another tool's step the same bytes", async () => {
  const run = runOf();
  const calls = [
    run.step(1, { tool: "brief" }),
    run.result(1),
    run.step(2),
    run.result(2, { result: { text: RESULT } }),
  ];
  const { ref } = await store.key.record([run.started(), ...calls]);
  store.pass(5);
  await store.setDays(30, { exceptions: [{ tool: "brief", days: 1 }] });
  await store.sweep();
  const { items } = await store.ok(store.key.get(`/runs/${ref}/steps`));
  expect(items.map(({ result }) => result.state)).toEqual(["expired", "available"]);
  expect((await store.ok(store.key.get(`/search?q=${RESULT}`))).items).toMatchObject([{ step: 2 }]);
});

test("a score's comment goes with its run's records, unless the run is held or the words stand elsewhere", async () => {
  const [gone, held] = [await record(), await record()];
  const comment = (ref: string, name: string, comment: string) =>
    store.ok(store.key.post(`/runs/${ref}/scores`, { name, value: 1, grader: "judge", version: "1", comment }));
  await comment(gone, "own", "quotes-the-run");
  await comment(gone, "reason", "Dispute");
  for (const ref of [gone, held]) await comment(ref, "shared", "said-of-both");
  const hold = await store.hold({ ref: held });
  store.pass(366);
  expect(await store.sweep()).toMatchObject({ removedRuns: 1 });
  expect(await store.placesOf("quotes-the-run")).toEqual([]);
  const { items } = await store.ok(store.key.get(`/runs/${held}/scores`));
  expect(items).toMatchObject([{ comment: { text: "said-of-both" } }]);

  await store.release(hold);
  store.pass(1);
  await store.sweep();
  expect(await store.placesOf("said-of-both")).toEqual([]);
  expect(await store.placesOf("Dispute")).toEqual(["public.contents"]);
  expect(await store.failures()).toEqual([]);
});

test("a count that runs out of time says how far it got, and one that does not is whole", async () => {
  const refs = [await record(), await record(), await record()];
  // Each then fills a batch.
  await store.tamper(`update chains set records = 20000 where ref in ('${refs.join("','")}')`);
  const admin = await store.admin();
  const counts = async (seconds: number) => [
    await store.ok(admin.get(`/retention/inventory?seconds=${seconds}`)),
    await store.ok(admin.post("/retention/preview", rules(0, { seconds }))),
    await store.ok(admin.post("/erasures/preview", { taskId: "task", seconds })),
  ];
  const expected = (countedRuns: number) => {
    const [coverage, pieces] = [{ complete: countedRuns === 3, countedRuns, allRuns: 3 }, 4 * countedRuns];
    return [{ live: { pieces } }, { atOnce: { pieces } }, { pieces, runs: 3 }].map((own) => ({ ...own, ...coverage }));
  };
  expect(await counts(0)).toMatchObject(expected(1));
  expect(await counts(60)).toMatchObject(expected(3));
});

test("an open run is flagged in the week before its checkpoint expires, unless it has ended or is held", async () => {
  const start = async (ends = false) => {
    const run = runOf();
    return (await store.key.record([run.started(), run.checkpoint(), ...(ends ? [run.ended(0)] : [])])).ref;
  };
  const [open, held] = [await start(), await start(), await start(true)];
  await store.hold({ ref: held });
  const flagged = async () =>
    (await store.ok(store.key.get("/retention/expiring-checkpoints"))).items.map(({ ref }) => ref);
  store.pass(22);
  expect(await flagged()).toEqual([]);
  store.pass(2);
  expect(await flagged()).toEqual([open]);
});
