import { afterAll, beforeAll, expect, test } from "vitest";
import { getCase } from "@/lib/features/cases/get-case";
import { costQuery } from "@/lib/features/cost/cost-query";
import { rankCosts } from "@/lib/features/cost/rank-costs";
import { effectListOf, listEffects } from "@/lib/features/effects/list-effects";
import { totalsOf } from "@/lib/features/pivots/totals";
import { Lineage } from "@/lib/features/resumes/lineage";
import { getInventory } from "@/lib/features/retention/take-stock";
import { findRun } from "@/lib/features/runs/find-run";
import { runOf } from "@/tests/support/events";
import { ACCOUNT, steeredRun } from "@/tests/support/findings";
import { digestOfText, type Governed, openGoverned } from "@/tests/support/governance";
import { CHARGE } from "@/tests/support/resumable";

let store: Governed;
beforeAll(async () => {
  store = await openGoverned({ INTENTLOG_CONTENT_STORE: "" });
});
afterAll(() => store.close());

const times = <Item>(length: number, make: (number: number) => Item) =>
  Array.from({ length }, (_, index) => make(index + 1));
const charge = (cents: number) => ({ ...CHARGE, args: { json: { cents } } });
const record = async (events: object[]) => (await store.key.record(events)).ref;
const preview = (request: object) => store.ok(store.key.post("/erasures/preview", request));

test("a remembered inventory is that of a fresh count after new content, a hold, an erasure and an expiry", async () => {
  const actor = await store.key.actor();
  const open = runOf();
  await record([open.started(), open.step(1)]);
  const [held, erased] = [await record(runOf().whole(2)), await record(runOf().whole(3))];
  const addLater = () => {
    store.pass(60 / 86_400);
    return record([open.step(2)]);
  };
  // The last of these puts the window's edge between the first content and that of a minute later.
  const changes = [
    addLater,
    () => store.hold({ ref: held }),
    () => store.erase({ ref: erased }),
    () => store.pass(30 - 30 / 86_400),
  ];
  let before = await getInventory(store.ctx, actor);
  for (const change of changes) {
    await change();
    const after = await getInventory(store.ctx, actor);
    expect(after).not.toEqual(before);
    expect(after).toEqual(await getInventory(store.secondServer().ctx, actor));
    before = after;
  }
  expect(before.live.pieces - before.held.pieces).toBe(2);
});

test("a long run's slices add up to the run, and time can run out between them", async () => {
  const ref = await record(runOf().whole(40));
  const whole = await preview({ ref });
  const { live } = await store.ok(store.key.get("/retention/inventory"));
  await store.tamper(`update chains set records = 130000 where ref = '${ref}'`);
  expect(await preview({ ref, seconds: 60 })).toEqual(whole);
  expect((await store.ok(store.key.get("/retention/inventory?seconds=60"))).live).toEqual(live);
  const cut = await preview({ ref, seconds: 0 });
  expect(cut).toMatchObject({ complete: false, countedRuns: 0, allRuns: 1 });
  expect(cut.pieces).toBeLessThan(whole.pieces / 2);
  await store.tamper(`update chains set records = 82 where ref = '${ref}'`);
});

test("the effects page shows what the whole lineage folds to, and the oldest hundred of its doubts", async () => {
  const [first, second] = [runOf(), runOf()];
  const statuses = ["ok", "error", "unknown", "not_happened"];
  const tries = (run, count: number, from: number) =>
    times(count, (step) => [
      run.step(step, charge(from + step)),
      run.result(step, { status: statuses[(from + step) % 4] }),
    ]).flat();
  await record([first.started(), ...tries(first, 60, 0), first.step(61), first.result(61)]);
  const ref = await record([second.started({ restartOf: first.runId }), ...tries(second, 8, 100)]);
  await record([second.step(9, charge(3)), second.result(9), second.step(10, charge(4))]);
  const actor = await store.key.actor();
  const folded = async () => effectListOf(await Lineage.read(store.ctx, (await findRun(store.ctx.db, ref))!));

  const few = await listEffects(store.ctx, actor, ref);
  expect(few).toMatchObject({ hasMoreDoubts: false, effects: { doneCount: 35, doubts: { length: 17 } } });
  expect(few.effects).toEqual(await folded());

  await record(times(90, (step) => second.step(10 + step, charge(1_000 + step))));
  const many = await listEffects(store.ctx, actor, ref);
  expect(many.hasMoreDoubts).toBe(true);
  expect(many.effects.doubts).toEqual((await folded()).doubts.slice(0, 100));
});

test("a ranking of too many runs goes by the newest, and says so", async () => {
  for (const [taskId, cost] of [
    ["old", "9"],
    ["dear", "2"],
    ["cheap", "1"],
  ]) {
    const run = runOf();
    await record([run.started({ taskId, agent: "ranked" }), run.step(1), run.result(1, { cost })]);
  }
  const { currency } = await store.ok(store.operator.get("/costs?agent=ranked"));
  const query = { ...costQuery.parse({ by: "task", agent: "ranked", currency }), project: store.project };
  expect(await rankCosts(store.ctx.db, query, 0, 3)).toEqual({ keys: ["old", "dear", "cheap"] });
  expect(await rankCosts(store.ctx.db, query, 0, 2)).toEqual({ keys: ["dear", "cheap"], partial: true });
});

test("a case that has no time to trace a passage says so, and quotes it when it has", async () => {
  const ref = await record(steeredRun().events);
  const [finding] = (await store.ok(store.key.get(`/runs/${ref}/findings`))).items;
  const { id } = await store.ok(store.key.post("/cases", { title: "Steered", items: [{ finding: finding.id }] }));
  const timeline = async (seconds: number) =>
    (await getCase(store.ctx, await store.key.actor(), id, { seconds })).timeline;
  expect(await timeline(0)).toMatchObject([{ kind: "run" }, { quoted: "out_of_time" }]);
  expect(await timeline(60)).toMatchObject([{ kind: "run" }, { quoted: [{ value: ACCOUNT }] }]);
});

test("bytes that thousands of runs hold twice are counted once a run, in a pivot and as an erasure's copies", async () => {
  const text = "The handbook";
  const events = times(2_001, (number) => runOf(`reader-${number}`)).flatMap((run) => [
    run.started({ goal: { text } }),
    run.step(1, { observation: { text }, tool: "read_handbook" }),
  ]);
  const { runs } = await store.ok(store.key.post("/events", { events }));
  expect((await preview({ ref: runs[0].ref })).copies).toEqual({ runs: 1_000, more: true });
  const digest = digestOfText(text);
  expect(await preview({ digest })).toMatchObject({ runs: 2_001, pieces: 4_002, copies: { runs: 0 } });

  const page = await store.ok(store.key.get(`/pivots?kind=digest&value=${digest}&limit=2`));
  expect(page).toMatchObject({ runs: 2_001, items: { length: 2 } });
  expect(page).not.toHaveProperty("partial");
  const pivot = { kind: "tool", value: "read_handbook" } as const;
  expect(await totalsOf(store.ctx.db, store.project, pivot, { most: 5 })).toMatchObject({ runs: 5, partial: true });
});

test("a run is listed as having gaps from when it skips a step until that step comes", async () => {
  const run = runOf();
  const listed = async () => (await store.ok(store.key.get("/runs?has=gaps"))).items.map(({ ref }) => ref);
  const ref = await record([run.started(), run.step(1)]);
  expect(await listed()).toEqual([]);
  await record([run.step(3)]);
  expect(await listed()).toEqual([ref]);
  await record([run.step(2)]);
  expect(await listed()).toEqual([]);
});
