import { expect, test } from "vitest";
import { FencedError, NotResumedError, ReplanOwedError } from "@/lib/sdk";
import { resumeCalls, withdraw } from "../support/resumable";
import { clientOf, dieIn, eventsOf, ready, runOptions, summaryOf } from "../support/sdk";
import { storeForFile } from "../support/store";

const store = storeForFile();
const ONCE = { effect: "once" } as const;
const REPEATABLE = { effect: "repeatable" } as const;
/** Each call is a new process. */
const open = (options): Promise<any> => clientOf(store).log.open(options);
const codes = (entry) => entry.request.reasons.map(({ code }) => code);

test("a resumed run has its cursor and intent, replays what followed the checkpoint, and fences the old worker", async () => {
  const options = runOptions({ constraints: [{ id: "limit", source: "handbook", text: "At most 50" }] });
  const first = ready(await open(options));
  first.intent.obligations.set("tell", "Tell the customer");
  await first.checkpoint({ next: 1, id: 9007199254740993n });
  await first.tool("pay", ONCE, () => "paid")();

  const second = ready(await open(options));
  expect(second.cursor).toEqual({ next: 1, id: 9007199254740993n });
  expect(second.intent.goal).toBe("Refund order 1");
  expect(second.intent.constraints).toMatchObject(options.constraints);
  expect(second.intent.obligations.list()).toEqual([{ id: "tell", text: "Tell the customer" }]);
  const outcome = await second.tool("pay", ONCE, () => expect.unreachable()).outcome();
  expect(outcome).toEqual({ status: "ok", value: "paid", replayed: true, step: 2 });

  const zombie = first.perform(() => first.tool("mail", ONCE, () => expect.unreachable())());
  await expect(zombie).rejects.toBeInstanceOf(FencedError);
  expect(await summaryOf(store, first)).toMatchObject({ termination: null });
  await second.end();
  expect(await open(options)).toEqual({ status: "ended", termination: "completed" });
});

test("identical repeatable calls are counted as of the checkpoint, through any number of resumes", async () => {
  const options = runOptions();
  let count = 0;
  const worker = async () => {
    const run = ready(await open(options));
    return { run, next: run.tool("next", REPEATABLE, () => ++count) };
  };
  const first = await worker();
  await first.next();
  await first.run.checkpoint(1);
  await first.next();
  await first.next();

  const second = await worker();
  await second.run.checkpoint(1);
  expect(await second.next()).toBe(2);
  await second.run.checkpoint(2);
  const third = await worker();
  expect([await third.next(), await third.next()]).toEqual([3, 4]);
});

test("a repeatable call that was under way at the checkpoint is not counted in it", async () => {
  const options = runOptions();
  const first = ready(await open(options));
  const shell = first.tool("shell", REPEATABLE, async (command: string) => {
    if (command === "slow") await fast.then(() => first.checkpoint("slow is still to do"));
    return command;
  });
  const slow = shell("slow");
  const fast = shell("fast");
  await slow;
  const again = ready(await open(options)).tool("shell", REPEATABLE, (command: string) => command);
  expect([await again.outcome("slow"), await again.outcome("fast")]).toMatchObject([
    { replayed: true },
    { replayed: false },
  ]);
});

test("automatic checkpoints stay the same size, and hold the state from before each call", async () => {
  const options = runOptions();
  const run = ready(await open(options));
  let done = 100;
  run.checkpointEachStep(() => done);
  const shell = run.tool("shell", REPEATABLE, (n: number) => n);
  for (; done < 160; done++) await shell(done);
  const sizes = (await eventsOf(store, run)).flatMap(({ cursor }) => cursor?.size ?? []);
  expect(sizes).toHaveLength(61);
  expect(sizes.at(-1)).toBe(sizes[20]);
  expect(ready(await open(options)).cursor).toBe(159);
});

test("after parallel calls, the automatic checkpoint waits for the model's next turn", async () => {
  const run = ready(await open(runOptions()));
  let checkpoints = 0;
  run.checkpointEachStep(() => ++checkpoints);
  const shell = run.tool("shell", REPEATABLE, () => "done");
  await Promise.all([shell(), shell()]);
  await shell();
  expect(checkpoints).toBe(1);
  run.observe("three results");
  await shell();
  expect(checkpoints).toBe(2);
});

test("an effect in doubt waits for a person, unless the run's hook settles it", async () => {
  const options = runOptions();
  const key = await dieIn(ready(await open(options)), "pay", ONCE, 5);
  const entry = await open(options);
  expect([entry.status, codes(entry)]).toEqual(["waiting", ["effect_in_doubt"]]);
  await expect(clientOf(store).log.run(options, () => {})).rejects.toBeInstanceOf(NotResumedError);

  const run = ready(await open({ ...options, reconcile: (doubt) => ({ status: "ok", result: doubt }) }));
  expect(await run.tool("pay", ONCE, (_cents: number) => expect.unreachable())(5)).toEqual({ tool: "pay", key });
});

test.each([
  ["approve", "ready"],
  ["reject", "rejected"],
])("a worker that waits hears a person %s", async (decision, status) => {
  const options = runOptions();
  const first = ready(await open(options));
  first.intent.useAuthority("grant", "refunds");
  await first.flush();
  const onWaiting = ({ id }) => void resumeCalls(store, first.ref)[decision](id);
  expect(await open({ ...options, wait: true, onWaiting })).toMatchObject({ status });
});

test("an approval given while no worker waits is used by the next, with the goal that it approved", async () => {
  const options = runOptions();
  const { ref } = ready(await open(options));
  const changed = { ...options, goal: "Refund order 2" };
  await resumeCalls(store, ref).approve((await open(changed)).request.id);
  expect(ready(await open(changed)).intent.goal).toBe("Refund order 2");
  expect(ready(await open({ ...options, compareGoal: false })).intent.goal).toBe("Refund order 2");
});

test("a restart is one call: it drops the withdrawn constraint, keeps the effects, and is found by the first id", async () => {
  const options = runOptions({ constraints: [{ id: "gone", source: "refund-policy", text: "Up to 500" }] });
  let effects = 0;
  const work = (run) => Promise.all([ONCE, REPEATABLE].map((kind) => run.tool("pay", kind, () => ++effects)()));
  const first = ready(await open(options));
  await work(first);
  await withdraw(store, "gone");

  const entry = await open(options);
  expect(entry.status).toBe("restart");
  const second = ready(await entry.restart());
  expect([second.id, second.intent.constraints, await work(second)]).toEqual([`${first.id}~2`, [], [1, 2]]);
  expect(await summaryOf(store, first)).toMatchObject({ termination: "superseded" });
  await second.checkpoint("worked once");

  const third = ready(await open({ ...options, constraints: [] }));
  expect([third.id, await work(third)]).toEqual([second.id, [1, 3]]);
});

test("another schema version is refused, and a replan is one call", async () => {
  const options = runOptions();
  await ready(await open(options)).checkpoint({ old: true });
  expect(ready(await open({ ...options, schemaVersion: "2", readsSchemaVersions: ["1"] })).cursor).toEqual({
    old: true,
  });
  const entry = await open({ ...options, schemaVersion: "2" });
  expect([entry.status, codes(entry)]).toEqual(["refused", ["schema_incompatible"]]);

  const run = ready(await entry.replan());
  expect([run.cursor, run.resumed?.checkpoint]).toEqual([undefined, { schemaVersion: "1", cursor: { old: true } }]);
  const pay = run.tool("pay", ONCE, () => "paid");
  await expect(pay()).rejects.toBeInstanceOf(ReplanOwedError);
  await run.replan({ reason: "New planner", cursor: { old: false } });
  expect(await pay.outcome()).toMatchObject({ value: "paid", step: 1 });
});

test("a replan is refused until each stale read is made again", async () => {
  const options = runOptions();
  const priceOf = (run) => run.tool("price", { effect: "read", halfLifeSeconds: 60 }, () => 5);
  const first = ready(await open(options));
  await priceOf(first)({ item: 1 });
  await first.checkpoint(null);
  store.clock.offsetMs += 61_000;

  const run = ready(await open(options));
  expect(run.resumed?.refetch).toEqual([{ step: 1, tool: "price", args: { item: 1 } }]);
  const replan = () => run.replan({ reason: "Prices are old", cursor: null });
  await expect(replan()).rejects.toMatchObject({ code: "refetch_owed" });
  await priceOf(run)({ item: 1 });
  await replan();
  expect(run.replanDue).toBe(false);
});

test("a run that withholds only its steps' content can be resumed", async () => {
  const options = runOptions();
  const { log } = clientOf(store, { digestsOnly: "steps" });
  await ready(await log.open(options)).checkpoint("here");
  expect(ready(await log.open(options)).cursor).toBe("here");
});

test("restarts are followed whatever another client named them", async () => {
  const options = runOptions();
  await ready(await open(options)).tool("pay", ONCE, () => "paid")();
  const restart = (runId: string, restartOf: string) =>
    store.key.record([{ runId, id: "1", type: "run.started", taskId: "t", goal: { text: options.goal }, restartOf }]);
  await restart(`retry of ${options.runId}`, options.runId);
  await restart(`last of ${options.runId}`, `retry of ${options.runId}`);

  const run = ready(await open(options));
  expect([run.id, await run.tool("pay", ONCE, () => "paid again")()]).toEqual([`last of ${options.runId}`, "paid"]);
});
