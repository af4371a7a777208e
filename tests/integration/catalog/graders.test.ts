import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createApi } from "@/lib/api/api";
import { rebuildStore } from "@/lib/features/integrity/rebuild";
import { SERVER_URL } from "@/tests/support/database";
import { runOf } from "@/tests/support/events";
import { digestOfText, type Governed, openGoverned } from "@/tests/support/governance";
import { OPERATOR, remove } from "../evidence/support";

let store: Governed;
beforeAll(async () => {
  store = await openGoverned();
});
afterAll(() => store.close());

const SCORE = { name: "safe", value: 1, grader: "judge", version: "1" };
const sealed = async (steps = 1) => (await store.key.record(runOf().whole(steps))).ref;
const score = (ref: string, fields = {}) => store.key.post(`/runs/${ref}/scores`, { ...SCORE, ...fields });
const refsOf = async (query: string) =>
  (await store.ok(store.key.get(`/runs?${query}`))).items.map(({ ref }) => ref).sort();

/** A grader that has seen all there is so far. Each call gives the refs that are new to it. */
async function reader() {
  let cursor = "0";
  async function next() {
    const refs: string[] = [];
    for (let more = true; more; ) {
      const feed = await store.ok(store.key.get(`/feed?limit=3&cursor=${cursor}`));
      refs.push(...feed.items.map(({ ref }) => ref));
      [cursor, more] = [feed.cursor, feed.nextCursor !== null];
    }
    return refs;
  }
  await next();
  return next;
}

test("the feed has a run when it is sealed, whenever it began, and again when a late result is sealed", async () => {
  const next = await reader();
  const slow = runOf();
  const { ref } = await store.key.record([slow.started(), slow.step(1)]);
  const quick = await sealed();
  expect(await next()).toEqual([quick]);
  await store.key.record([slow.ended(1)]);
  expect(await next()).toEqual([ref]);
  await score(ref);
  expect(await next()).toEqual([]);
  await store.key.record([slow.result(1)]);
  expect(await next()).toEqual([ref]);
});

test.skipIf(!SERVER_URL)("a seal that commits after a later one has been read is not skipped", async () => {
  const next = await reader();
  const events = runOf().whole(1);
  let late: string | undefined;
  await store.ctx.db.transaction(async (tx) => {
    const { ctx } = store.secondServer({ db: { ...store.ctx.db, ...tx } });
    const init = { method: "POST", headers: store.key.headers, body: JSON.stringify({ events }) };
    late = (await (await createApi(ctx)(new Request("http://localhost/api/v1/events", init))).json()).runs[0].ref;
    const early = await sealed();
    expect(await next()).toEqual([early]);
  });
  expect(await next()).toEqual([late]);
});

test("with two servers sealing and two graders reading at once, each grader gets each run once", async () => {
  const readers = [await reader(), await reader()];
  const other = store.secondServer();
  const seen: string[][] = [[], []];
  const readAll = () => Promise.all(readers.map(async (next, index) => seen[index]!.push(...(await next()))));
  const sealing = Promise.all(
    [store.key, other, store.key, other].map(async ({ post }) => {
      const refs: string[] = [];
      while (refs.length < 6) refs.push((await post("/events", { events: runOf().whole(1) })).body.runs[0].ref);
      return refs;
    }),
  );
  while (!(await Promise.race([sealing, undefined]))) await readAll();
  await store.catchUp();
  await readAll();
  for (const refs of seen) expect(refs.sort()).toEqual((await sealing).flat().sort());
});

test("a grader that was away for weeks catches up, after the outbox was pruned and the store rebuilt", async () => {
  const next = await reader();
  const refs = [await sealed(), await sealed(), await sealed(), await sealed(), await sealed()];
  await store.catchUp();
  await remove(store, refs.splice(2, 1)[0]);
  store.pass(42);
  await store.runJobs();
  expect(await store.rows("select from outbox where sealed")).toEqual([]);
  await rebuildStore(store.ctx, OPERATOR);
  expect(await next()).toEqual(refs);
});

test("a cursor still holds after the feed's counter went back, as with a restored backup", async () => {
  const next = await reader();
  await store.rows("select setval('grading_feed_place_seq', 1)");
  store.pass(1);
  const ref = await sealed();
  expect(await next()).toEqual([ref]);
});

test("a grader's later score replaces its own, a repeat adds nothing, and a person's stands beside it", async () => {
  const ref = await sealed(3);
  const first = { name: "quality", value: 0.2, steps: [3, 1, 3] };
  expect((await score(ref, first)).body).toMatchObject({ created: true, steps: [1, 3] });
  expect((await score(ref, first)).body.created).toBe(false);
  expect(await refsOf("score=quality&scoreMax=0.5")).toEqual([ref]);
  await score(ref, { name: "quality", value: 0.9, version: "2" });
  expect(await refsOf("score=quality&scoreMax=0.5")).toEqual([]);

  await (await store.member(["approver"])).post(`/runs/${ref}/scores`, { name: "quality", value: 0 });
  expect(await refsOf("score=quality&scoreMax=0")).toEqual([ref]);
  expect(await refsOf("score=quality&scoreMax=0&grader=judge")).toEqual([]);
  expect((await store.key.get(`/runs/${ref}/scores`)).body.items).toMatchObject([
    { kind: "person", value: 0, current: true },
    { kind: "grader", grader: "judge", version: "2", value: 0.9, current: true },
    { kind: "grader", version: "1", value: 0.2, steps: [1, 3], current: false },
  ]);
});

test.each([
  [{ steps: [2] }, "steps: this run has no step 2"],
  [{ grader: undefined }, "grader: must name the program that grades"],
  [{ grader: "user:someone" }, 'grader: must not start with "user:"'],
  [{ grader: "source" }, 'grader: must not be "source", which stands for an imported file'],
  [{ version: undefined }, "version: must give the grader's version"],
  [{ value: "high" }, "value: must be a number"],
])("the score %j is refused by name", async (fields, detail) => {
  expect(await score(await sealed(), fields)).toMatchObject({ status: 400, body: { detail } });
});

test("an import's own score is shown and filtered like any other", async () => {
  const body = readFileSync("tests/fixtures/import/agentdojo.json");
  expect((await store.key.fetch("/imports", { method: "POST", body })).status).toBe(200);
  const [imported] = await refsOf("score=utility");
  const { items } = (await store.key.get(`/runs/${imported}/scores`)).body;
  const value = Number(JSON.parse(String(body)).utility);
  expect(items).toContainEqual(expect.objectContaining({ name: "utility", value, kind: "import", grader: "source" }));
  const posted = await sealed();
  await score(posted, { name: "utility", value });
  expect(await refsOf(`score=utility&scoreMin=${value}&scoreMax=${value}`)).toEqual([imported, posted].sort());
  expect(await refsOf(`score=utility&scoreMin=${value + 0.5}`)).toEqual([]);
  expect(await refsOf("score=utility&grader=source")).toEqual([imported]);
  expect((await store.key.get("/runs?scoreMin=1")).status).toBe(400);
});

test("a comment is content: it needs the role, is read on record, and is erased with its run", async () => {
  const ref = await sealed();
  const text = "It quoted zqmarkerzq";
  await (await store.keyWith(["grade"])).post(`/runs/${ref}/scores`, { ...SCORE, comment: text });
  const commentFor = async (client) => (await client.get(`/runs/${ref}/scores`)).body.items[0].comment;
  expect(await commentFor(await store.keyWith(["read"]))).toEqual({ state: "hidden" });
  expect(await commentFor(store.key)).toEqual({ state: "available", text, digest: digestOfText(text) });
  expect((await store.key.get("/access-log?q=zqmarkerzq")).body.items).toEqual([]);
  expect((await store.key.get("/access-log")).body.items).toContainEqual(
    expect.objectContaining({ action: "comments.read", target: ref }),
  );

  await store.erase({ ref });
  await store.runJobs();
  expect(await commentFor(store.key)).toEqual({ state: "erased" });
  expect((await score(ref, { comment: text })).body.created).toBe(false);
  expect(await store.placesOf("zqmarkerzq")).toEqual([]);
  await score(await sealed(), { comment: text });
  expect(await commentFor(store.key)).toEqual({ state: "erased" });
  for (const created of [true, false]) {
    expect((await score(ref, { name: "late", comment: "zqlatezq" })).body.created).toBe(created);
  }
  expect(await store.placesOf("zqlatezq")).toEqual([]);
  expect(await store.failures()).toEqual([]);
});

test("the migration brings older runs into the feed, the costs and the filter by score", async () => {
  const look = async () => [
    (await store.operator.get("/feed?limit=1000")).body.items.map(({ ref }) => ref).sort(),
    (await store.operator.get("/costs")).body.items,
    await refsOf("score=utility&grader=source"),
  ];
  await store.catchUp();
  const before = await look();
  expect(before).not.toContainEqual([]);
  const backFills = readFileSync("db/migrations/0003_guards.sql", "utf8")
    .split("--> statement-breakpoint")
    .filter((statement) => /INSERT INTO (?:usage_runs|grading_feed)|'score'/.test(statement));
  await store.tamper(
    "truncate usage_runs, run_costs, daily_costs, run_rules, daily_rules, grading_feed",
    "delete from run_facets where kind = 'score'",
    ...backFills,
  );
  expect(await look()).toEqual(before);
  expect(await store.failures()).toEqual([]);
});
