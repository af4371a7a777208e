import { expect, test, vi } from "vitest";
import { LIMITS } from "@/lib/core/limits";
import { UnavailableError } from "@/lib/sdk";
import { clientOf, eventsOf, ready, resultsOf, runOptions, summaryOf } from "../support/sdk";
import { storeForFile } from "../support/store";

const store = storeForFile();
const READ = { effect: "read" } as const;
const ONCE = { effect: "once" } as const;

test("runs share requests, and a read's result rides with the next step", async () => {
  const { log, wire } = clientOf(store);
  const runs = await Promise.all(Array.from({ length: 8 }, () => log.open(runOptions()).then(ready)));
  wire.requests.length = 0;
  const agent = async (run) => {
    const look = run.tool("look", READ, (n) => n);
    for (let n = 0; n < 10; n++) await look(n);
  };
  await Promise.all(runs.map(agent));
  await log.flush();
  expect(wire.requests.length).toBeLessThanOrEqual(33);
  for (const run of runs) expect(await resultsOf(store, run)).toHaveLength(10);
});

test("a read's result is sent when no request follows", async () => {
  const run = ready(await clientOf(store).log.open(runOptions()));
  await run.tool("look", READ, () => 1)();
  await vi.waitFor(async () => expect(await resultsOf(store, run)).toEqual([[1, "ok"]]), 20_000);
});

test("parallel calls get their own numbers and results, however many there are", async () => {
  const run = ready(await clientOf(store).log.open(runOptions()));
  const double = run.tool("double", READ, async (n: number) => n * 2);
  const numbers = Array.from({ length: 1_200 }, (_, n) => n);
  expect(await run.perform(() => Promise.all(numbers.map((n) => double(n))))).toEqual(numbers.map((n) => n * 2));
  expect(await summaryOf(store, run)).toMatchObject({ steps: 1_200, termination: "completed" });
});

test("lost requests and lost answers are sent again, and store nothing twice", async () => {
  const { log, wire } = clientOf(store);
  wire.fault = () => ([undefined, "request_lost", "answer_lost"] as const)[wire.requests.length % 3];
  let charges = 0;
  const run = ready(await log.open(runOptions()));
  await run.perform(() => run.tool("pay", ONCE, () => ++charges)());
  expect(charges).toBe(1);
  expect((await eventsOf(store, run)).map(({ type }) => type).join()).toBe(
    "run.started,checkpoint,step,step.result,run.ended",
  );
});

test.each(["request_lost", "answer_lost"] as const)(
  "with every %s the tool does not run, the run stays open, and no doubt is left",
  async (fault) => {
    const { log, wire } = clientOf(store, { retrySeconds: 2 });
    const run = ready(await log.open(runOptions()));
    let charges = 0;
    const pay = run.tool("pay", ONCE, () => ++charges);
    wire.fault = () => fault;
    await expect(run.perform(() => pay())).rejects.toThrow(/no answer in 2 s: connection re/);
    expect(charges).toBe(0);
    wire.fault = () => undefined;
    expect(await pay()).toBe(1);
    expect((await resultsOf(store, run)).slice(-2)).toEqual([
      [1, "not_happened"],
      [2, "ok"],
    ]);
  },
);

test("the result of an effect outlasts an outage", async () => {
  const { log, wire } = clientOf(store, { retrySeconds: 2 });
  const run = ready(await log.open(runOptions()));
  const pay = run.tool("pay", ONCE, () => {
    wire.fault = () => "request_lost";
    return "paid";
  });
  expect(await pay()).toBe("paid");
  wire.fault = () => undefined;
  await run.flush();
  expect(await resultsOf(store, run)).toEqual([[1, "ok"]]);
});

test("a full buffer takes nothing new until it has drained", async () => {
  const { log, wire } = clientOf(store, { retrySeconds: 2, bufferSize: 1_000 });
  const run = ready(await log.open(runOptions()));
  const look = run.tool("look", READ, () => 1);
  wire.fault = () => "request_lost";
  run.message("user", "x".repeat(1_000));
  expect(() => run.message("user", "more")).toThrow(/buffer .* is full/);
  await expect(look()).rejects.toBeInstanceOf(UnavailableError);
  wire.fault = () => undefined;
  expect(await look.outcome()).toMatchObject({ status: "ok", step: 1 });
});

test("one run's bad event stops that run before its next tool, and no other", async () => {
  const { log } = clientOf(store);
  const [bad, good] = [ready(await log.open(runOptions())), ready(await log.open(runOptions()))];
  bad.intent.accept({ id: "a\0b", source: "user", text: "No email" });
  const outcomes = await Promise.allSettled([
    bad.tool("look", READ, () => expect.unreachable())(),
    good.tool("look", READ, () => "seen")(),
  ]);
  expect(outcomes).toMatchObject([
    { reason: { message: expect.stringMatching(/constraintId.*NUL/) } },
    { value: "seen" },
  ]);
});

test.each([
  ["is refused", () => -1],
  ["throws", () => JSON.parse("{")],
])("a cost that %s does not take the result with it", async (_what, cost) => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const run = ready(await clientOf(store).log.open(runOptions()));
  await run.tool("pay", { ...ONCE, cost }, () => "paid")();
  expect(await resultsOf(store, run)).toEqual([[1, "ok"]]);
  expect(warn).toHaveBeenCalledOnce();
  warn.mockRestore();
});

test("a result over the size limit keeps its digest and size", async () => {
  const run = ready(await clientOf(store).log.open(runOptions()));
  await run.tool("dump", ONCE, () => "x".repeat(LIMITS.contentBytes + 1))();
  expect((await eventsOf(store, run)).at(-1).result).toMatchObject({
    size: LIMITS.contentBytes + 1,
    withheld: "digest_only",
  });
});

test.each(["request_lost", "answer_lost"] as const)(
  "an end that met an outage (%s) can be tried again",
  async (fault) => {
    const { log, wire } = clientOf(store, { retrySeconds: 0.3 });
    const run = ready(await log.open(runOptions()));
    wire.fault = () => fault;
    await expect(run.end()).rejects.toBeInstanceOf(UnavailableError);
    wire.fault = () => undefined;
    await vi.waitFor(() => run.end(), 5_000);
    expect(await summaryOf(store, run)).toMatchObject({ termination: "completed" });
  },
);
