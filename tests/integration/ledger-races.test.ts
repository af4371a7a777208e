import { sql } from "drizzle-orm";
import { afterAll, beforeAll, expect, test } from "vitest";
import { recordEvents } from "@/lib/features/ingest/record-events";
import { advanceFollower, outboxJobs } from "@/lib/features/ledger/outbox";
import { policyHistory } from "@/lib/features/retention/policy-history";
import { storePolicy } from "@/lib/features/retention/store-policy";
import { openContext } from "@/lib/main/open-context";
import { SERVER_URL } from "../support/database";
import { runOf } from "../support/events";
import { storeForFile } from "../support/store";

const store = storeForFile();
let servers: any[];

// The embedded database has one process, so there the second server has only its own queue and memory.
beforeAll(async () => {
  const own = new Map();
  const shared = (name, create) => own.get(name) ?? own.set(name, create()).get(name);
  servers = [store.ctx, SERVER_URL ? await openContext(store.ctx.settings) : { ...store.ctx, shared }];
});
afterAll(() => SERVER_URL && servers[1].db.close());

const send = async (server: number, ...events: object[]) =>
  (await recordEvents(servers[server % 2], await store.key.actor(), { events })).runs[0];
const runAt = async (ref: string) => (await store.key.get(`/runs/${ref}`)).body;
const times = (count: number, work) => Promise.all(Array.from({ length: count }, (_, index) => work(index)));

test("two servers that write to one run at once make one chain with every event once", async () => {
  const run = runOf();
  const started = run.started();
  const [{ ref }] = await times(4, (server) => send(server, started));
  await times(8, async (worker) => {
    for (let step = worker + 1; step <= 80; step += 8) {
      for (const event of [run.step(step), run.result(step)]) {
        const answers = await times(1 + (step % 2), (copy) => send(worker + copy, event));
        expect(answers.flatMap(({ error }) => error ?? [])).toEqual([]);
      }
    }
  });
  await send(0, run.ended(80));
  expect(await runAt(ref)).toMatchObject({ records: 162, steps: 80, answered: 80, gaps: [], integrity: "verified" });
});

test("a step number, and an effect's key, each have one winner", async () => {
  const run = runOf();
  await send(0, run.started());
  await send(1, run.step(1));
  const numbered = await times(6, (server) => send(server, run.step(2)));
  expect(numbered.map(({ error }) => error?.code ?? "won").sort()).toEqual([...Array(5).fill("step_reused"), "won"]);
  const charge = { effect: "write", idempotencyKey: true, args: { json: {} } };
  const keyed = await times(6, (server) => send(server, run.step(3 + server, charge)));
  expect(keyed.map(({ steps }) => steps[0].action).sort()).toEqual(["dispatch", ...Array(5).fill("in_doubt")]);
});

test("requests that name the same runs in opposite orders all go through", async () => {
  const runs = Array.from({ length: 6 }, () => runOf());
  const actor = await store.key.actor();
  await send(0, ...runs.map((run) => run.started()));
  await times(2, async (server) => {
    for (let step = server + 1; step <= 20; step += 2) {
      const events = (server ? runs.toReversed() : runs).map((run) => run.step(step));
      const answer = await recordEvents(servers[server], actor, { events });
      expect(answer.runs.map(({ steps }) => steps[0].action)).toEqual(Array(6).fill("dispatch"));
    }
  });
  expect((await store.operator.post("/verify")).body.failures).toEqual([]);
});

test("a server's memory of a run never outlives what another server did to it", async () => {
  const run = runOf();
  const step = run.step(1);
  const { ref } = await send(0, run.started(), step);
  await send(1, run.result(1));
  expect((await send(0, step, run.step(2))).steps.map(({ action }) => action)).toEqual(["recorded", "dispatch"]);
  await send(1, run.ended(2));
  expect((await send(0, run.step(3))).error.code).toBe("run_ended");
  expect(await runAt(ref)).toMatchObject({ records: 5, integrity: "verified" });
});

test("a change to never store applies to the very next event of a remembered run", async () => {
  const project = await store.newProject();
  const key = await store.keyWith(["ingest", "read"], project);
  const run = runOf();
  const { ref } = await key.record([run.started(), run.step(1)]);
  const [policy] = await policyHistory(store.ctx.db, project);
  const [actor, exceptions] = [await key.actor(), [{ tool: "get_order", days: 0 }]];
  await servers[1].db.transaction((tx) => storePolicy(servers[1], tx, actor, { ...policy, exceptions }));
  await key.record([run.result(1)]);
  const [{ result }] = (await key.get(`/runs/${ref}/steps`)).body.items;
  expect(result).toMatchObject({ state: "never_stored", why: "policy" });
});

function follower(name: string) {
  const seen = [];
  const self = { name, batch: 3, seen, follow: async (_ctx, _tx, changes) => void seen.push(...changes) };
  return Object.assign(self, {
    async drain(server = 0) {
      while (await advanceFollower(servers[server], self));
    },
  });
}

test("a follower on two servers sees every record once and in order, through writes, failures and pruning", async () => {
  const reader = follower("test");
  const failing = { ...reader, follow: () => Promise.reject(new Error("failed")) };
  const prune = outboxJobs([reader]).at(-1);
  await expect(advanceFollower(store.ctx, failing)).rejects.toThrow("failed");
  await times(6, async (server) => {
    for (const event of runOf().whole(3)) {
      await Promise.all([send(server, event), reader.drain(server % 2), prune.run(store.ctx)]);
    }
  });
  await reader.drain();

  const reached = new Map();
  for (const { chain, fromPosition, toPosition } of reader.seen) {
    expect(fromPosition).toBe((reached.get(chain) ?? 0) + 1);
    reached.set(chain, toPosition);
  }
  const chains = await store.rows("select id, records from chains");
  expect(reached).toEqual(new Map(chains.map(({ id, records }) => [id, records])));
});

test.skipIf(!SERVER_URL)("a row that commits after a later one is still followed", async () => {
  const reader = follower("late");
  await servers[1].db.transaction(async (tx) => {
    await tx.rows(sql`insert into outbox (chain, from_position, to_position, sealed) values (-1, 1, 1, false)`);
    await send(0, runOf().started());
    await reader.drain();
    expect(reader.seen.at(-1).chain).toBeGreaterThan(0);
  });
  await reader.drain();
  expect(reader.seen.at(-1).chain).toBe(-1);
});

test.each([
  ["the same server", [0, 0, 0, 0]],
  ["another server", [0, 1, 0, 0]],
  ["another server, just before", [0, 1, 1, 0]],
  ["the server that started the run", [0, 0, 1, 1]],
])("a key that was first used through %s is never dispatched again", async (_, [starter, first, between, again]) => {
  const run = runOf();
  const charge = (step: number, amount: number) => run.step(step, { args: { json: { amount } }, idempotencyKey: true });
  const actionOf = async (server: number, ...events: object[]) => (await send(server, ...events)).steps[0].action;
  await send(starter, run.started());
  expect(await actionOf(first, charge(1, 10))).toBe("dispatch");
  expect(await actionOf(between, run.result(1), charge(2, 20))).toBe("dispatch");
  expect(await actionOf(again, charge(3, 10))).toBe("replay");
  expect(await actionOf(again, charge(4, 20))).toBe("in_doubt");
});
