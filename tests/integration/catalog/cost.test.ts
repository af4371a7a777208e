import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createApi } from "@/lib/api/api";
import { COST_GROUPS } from "@/lib/core/cost/views";
import { rebuildStore } from "@/lib/features/integrity/rebuild";
import { countUsage } from "@/lib/features/usage/count-usage";
import { type Call, sumOf, sumsBy, units, workload } from "@/tests/support/costs";
import { runOf } from "@/tests/support/events";
import { type Governed, openGoverned } from "@/tests/support/governance";
import { exportOf, traceOf } from "@/tests/support/spans";
import { OPERATOR } from "../evidence/support";

let store: Governed;
let calls: Call[] = [];
let prices: any[];
const days: string[] = [];
const today = () => store.ctx.now().toISOString().slice(0, 10);

async function count() {
  await store.catchUp();
  while (await countUsage.run(store.ctx));
}

async function rowsOf(query: string) {
  const rows: any[] = [];
  for (let cursor: string | null = ""; cursor !== null; ) {
    const page = await store.ok(store.key.get(`/costs?${query}&limit=7${cursor}`));
    rows.push(...page.items);
    cursor = page.nextCursor && `&cursor=${page.nextCursor}`;
  }
  return rows;
}

async function expectSums(query = "", matching = calls) {
  await count();
  expect(matching).not.toEqual([]);
  expect((await store.key.get(`/costs?${query}`)).body).toMatchObject({ total: sumOf(matching, prices), waiting: 0 });
  const views = [...COST_GROUPS.map((by) => [by, "cost"]), ["task", "newest"], ["run", "newest"]];
  for (const [by, order] of views) {
    const rows = (await rowsOf(`by=${by}&order=${order}&${query}`)).map(({ key, runId, ...sums }) => [
      runId ?? key,
      sums,
    ]);
    const expected = sumsBy(by as keyof Call, matching, prices);
    expect(Object.fromEntries(rows), `${by} ${order}`).toEqual(expected);
    expect(rows).toHaveLength(Object.keys(expected).length);
  }
}

async function totalOf(task: string) {
  await count();
  return (await store.key.get(`/costs?task=${task}`)).body.total;
}

beforeAll(async () => {
  store = await openGoverned();
  // Noon, so that no run straddles midnight by chance.
  store.pass(1.5 - ((Date.now() / 86_400_000) % 1));
  for (const seed of [1, 2, 3]) {
    days.push(today());
    const made = workload(today(), 6, seed);
    calls.push(...made.calls);
    // In slices with a count after each, so that results and ends arrive after their steps were counted.
    for (let from = 0; from < 30; from += 5) {
      await store.ok(store.key.post("/events", { events: made.events.flatMap((run) => run.slice(from, from + 5)) }));
      await count();
    }
    store.pass(1);
  }
  prices = [];
});
afterAll(() => store.close());

test("with no price table, reported costs add up exactly, by currency, and all else is unpriced or free", async () => {
  expect(Object.keys(sumOf(calls, prices).amounts).sort()).toEqual(["EUR", "USD", "unstated"]);
  await expectSums();
});

test("a price that is added, corrected or removed applies at once, to its own days", async () => {
  prices = [
    { tool: "search", since: days[1], currency: "USD", perCall: "0.003" },
    { tool: "search", since: days[2], currency: "EUR", perCall: "0.1", perByte: "0.00000000000000000007" },
    { tool: "translate", since: "2020-01-01", currency: "JPY", perByte: "0.015" },
  ];
  expect(await store.ok(store.key.post("/prices", { set: prices }))).toMatchObject({ added: 3 });
  await expectSums();

  const [removed] = prices.splice(1, 1);
  prices[0].perCall = "0.004";
  const change = { set: prices, remove: [{ tool: removed.tool, since: removed.since }] };
  expect(await store.ok(store.key.post("/prices", change))).toEqual({
    added: 0,
    corrected: 1,
    unchanged: 1,
    removed: 1,
  });
  expect((await store.key.get("/costs")).body.total).toEqual(sumOf(calls, prices));
});

test("filters narrow every grouping alike", async () => {
  const inPeriod = calls.filter(({ day, tool }) => day === days[1] && tool === "search");
  await expectSums(`from=${days[1]}&to=${days[2]}&tool=search`, inPeriod);
  await expectSums(
    "task=T-1",
    calls.filter(({ task }) => task === "T-1"),
  );
  const completed = calls.filter(({ agent, termination }) => agent === "support" && termination === "completed");
  await expectSums("agent=support&termination=completed", completed);
});

test("rows are ranked in one currency, and the CSV has a column for each", async () => {
  const amounts = (await rowsOf("by=run&currency=EUR")).map(({ amounts }) => units(amounts.EUR ?? "0"));
  expect(amounts).toEqual(amounts.toSorted((a, b) => Number(b - a)));

  const rows = parse<any>(await (await store.key.fetch("/costs?by=task&format=csv")).text(), { columns: true });
  const expected = sumsBy("task", calls, prices)["=T-3"];
  expect(rows.find(({ key }) => key === "'=T-3")).toMatchObject({
    "amounts.USD": expected.amounts.USD,
    "amounts.JPY": expected.amounts.JPY,
    unpricedCalls: String(expected.unpricedCalls),
  });
});

test("a rebuild mends figures that were changed by hand", async () => {
  await store.tamper("update run_costs set calls = calls + 1", "update daily_costs set amount = 5, tool = 'x'");
  await rebuildStore(store.ctx, OPERATOR);
  await expectSums();
});

test("costs outlive content, and go with a run's records", async () => {
  store.pass(40);
  expect((await store.sweep()).pieces).toBeGreaterThan(0);
  const [{ key: ref, runId }] = await rowsOf("by=run");
  await store.erase({ ref, records: true });
  await store.runJobs();
  calls = calls.filter(({ run }) => run !== runId);
  await expectSums();
  await rebuildStore(store.ctx, OPERATOR);
  await expectSums();
  expect(await store.failures()).toEqual([]);
});

test("a replay and a call that was held back cost nothing, whatever is reported for them", async () => {
  const run = runOf();
  const keyed = (name: string) => ({ tool: "search", args: { text: name }, effect: "write", idempotencyKey: true });
  const cost = { amount: "2.50", currency: "USD" };
  const { steps } = await store.key.record([
    run.started({ taskId: "replays" }),
    ...[run.step(1, keyed("a")), run.result(1, { cost }), run.step(2, keyed("a")), run.result(2, { cost })],
    ...[run.step(3, keyed("b")), run.result(3, { status: "unknown", cost }), run.step(4, keyed("b"))],
  ]);
  expect(steps.map(({ action }) => action)).toEqual(["dispatch", "replay", "dispatch", "in_doubt"]);
  const expected = { amounts: { USD: "5" }, reportedCalls: 2, listedCalls: 0, unpricedCalls: 0, freeCalls: 2 };
  expect(await totalOf("replays")).toEqual(expected);
  await store.key.record([run.event("effect.settled", { step: 3, status: "ok", result: { text: "found" } })]);
  expect(await totalOf("replays")).toEqual(expected);
});

test.each(["each record", "all records"])(
  "a try that its retry settles as not having happened is free and the retry is not, counting %s at once",
  async (task) => {
    const run = runOf();
    const keyed = { tool: "search", args: { text: "a" }, effect: "write", idempotencyKey: true, timeoutSeconds: 1 };
    const retry = run.step(2, keyed);
    async function record(...events: object[]) {
      await store.key.record(events);
      if (task === "each record") await count();
    }
    await record(run.started({ taskId: task }), run.step(1, keyed));
    store.clock.offsetMs += 2_000;
    await record(retry);
    await record(run.event("effect.settled", { step: 2, status: "not_happened", result: { text: "No trace" } }));
    await record(retry);
    expect(await totalOf(task)).toMatchObject({ amounts: { USD: "0.004" }, listedCalls: 1, freeCalls: 1 });
    await record(run.result(2));
    expect(await totalOf(task)).toMatchObject({ amounts: { USD: "0.004" }, listedCalls: 1, freeCalls: 1 });
    await record(run.result(1));
    expect(await totalOf(task)).toMatchObject({ amounts: { USD: "0.008" }, listedCalls: 2, freeCalls: 0 });
  },
);

test("a long run is counted in turns, and a late result replaces the listed price without a recount", async () => {
  const run = runOf();
  const events = run
    .whole(1_500, { taskId: "long" })
    .map((event) => (event.tool ? { ...event, tool: "search" } : event));
  await store.key.record(events.filter(({ type, step }) => type !== "step.result" || step !== 1));
  expect(await totalOf("long")).toMatchObject({ amounts: { USD: "6" }, listedCalls: 1_500 });

  // A recount would notice this.
  await store.tamper("update records set tool = 'other' where step = 700 and type = 'step'");
  await store.key.record([run.result(1, { cost: { amount: "1", currency: "USD" } })]);
  expect(await totalOf("long")).toMatchObject({ amounts: { USD: "6.996" }, listedCalls: 1_499, reportedCalls: 1 });
});

test("calls move to the task and agent that a trace's root span names later", async () => {
  const trace = traceOf();
  const names = { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "late", "intentlog.task_id": "named" };
  for (const span of [trace.tool(1), trace.root(names)]) {
    const headers = { ...store.key.headers, "content-type": "application/json" };
    const body = JSON.stringify(exportOf([span]));
    await createApi(store.ctx)(new Request("http://localhost/v1/traces", { method: "POST", headers, body }));
    await count();
  }
  expect(await rowsOf("by=agent&tool=get_1")).toMatchObject([{ key: "late", unpricedCalls: 1 }]);
  expect(await rowsOf("by=task&tool=get_1")).toMatchObject([{ key: "named", unpricedCalls: 1 }]);
});

test("servers that count at once count each call once", async () => {
  const made = workload(today(), 8, 4);
  const before = (await store.key.get(`/costs?from=${today()}&agent=billing`)).body.total;
  expect(before.amounts).toEqual({});
  await Promise.all(made.events.map((events) => store.key.record(events).then(count)));
  await expectSums(
    `from=${today()}&agent=billing`,
    made.calls.filter(({ agent }) => agent === "billing"),
  );
});

test("a bad price changes nothing, and is named", async () => {
  const good = { tool: "a", since: "2027-01-02", currency: "USD", perCall: "1" };
  const refusal = async (...set: object[]) => (await store.key.post("/prices", { set })).body.detail;
  expect(await refusal(good, { ...good, tool: "b", perCall: "-1" })).toMatch(/^set\[1\]\.perCall: must be a decimal/);
  expect(await refusal({ ...good, since: "2027-02-30" })).toMatch(/since: must be a date/);
  expect(await refusal(good, good)).toBe("The price of a since 2027-01-02 is given twice.");
  expect((await store.key.get("/prices")).body.items).toHaveLength(prices.length);
});
