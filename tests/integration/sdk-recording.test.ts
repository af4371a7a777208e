import { expect, test } from "vitest";
import { BudgetExhaustedError, HaltedError, PolicyDeniedError, TimeoutError } from "@/lib/sdk";
import { resumeCalls } from "../support/resumable";
import { clientOf, contentOf, digestOf, eventsOf, ready, resultsOf, runOptions, summaryOf } from "../support/sdk";
import { storeForFile } from "../support/store";

const store = storeForFile();
const READ = { effect: "read" } as const;
const denyAll = () => ({ allow: false, rule: "deny-all", version: "v2", reason: "not today" });

test("a step is durable, with its rule, arguments and observation, before its tool runs", async () => {
  const run = await clientOf(store).log.run(runOptions(), async (run) => {
    run.observe({ b: 1, a: 2 });
    const seen = await run.tool("look", READ, (_args: object) => eventsOf(store, run))({ order: 7 });
    expect(seen.at(-1)).toMatchObject({
      type: "step",
      tool: "look",
      effect: "read",
      policy: { rule: "allow-all", version: "v1" },
      args: { digest: digestOf('{"order":7}') },
      observation: { digest: digestOf('{"a":2,"b":1}') },
    });
    return run;
  });
  expect(await summaryOf(store, run)).toMatchObject({ steps: 1, termination: "completed", integrity: "verified" });
  expect(await resultsOf(store, run)).toEqual([[1, "ok"]]);
});

test("a denied call is recorded and not run", async () => {
  const run = ready(await clientOf(store).log.open(runOptions({ policy: denyAll })));
  let runs = 0;
  await expect(run.tool("pay", { effect: "once" }, () => runs++)()).rejects.toThrow(/deny-all.*not today/);
  expect(runs).toBe(0);
  expect((await eventsOf(store, run)).at(-1)).toMatchObject({ type: "step.denied", policy: { rule: "deny-all" } });
});

test.each([
  ["throws", () => Promise.reject(new Error("engine down")), /engine down/],
  ["gives no decision", () => ({ allow: "no", rule: "r", version: "1" }), /allow: boolean/],
  ["names no version", () => ({ allow: true, rule: "r" }), /version must be text/],
])("a policy that %s lets nothing run", async (_what, policy, message) => {
  const run = ready(await clientOf(store).log.open(runOptions({ policy })));
  await expect(run.tool("look", READ, () => expect.unreachable())()).rejects.toThrow(message);
  await run.end();
  expect(await summaryOf(store, run)).toMatchObject({ steps: 0 });
});

test("a tool needs a declared effect, and a call needs an observation", async () => {
  const run = await clientOf(store).log.start(runOptions());
  expect(() => run.tool("pay", {} as any, () => 1)).toThrow(/must declare its effect/);
  await expect(run.tool("look", READ, () => 1)()).rejects.toThrow(/run.observe/);
});

test("argument text is kept as written, and the policy sees it parsed only if it is unambiguous", async () => {
  const asked: unknown[] = [];
  const policy = ({ args }) => ({ allow: asked.push(args) > 0, rule: "r", version: "1" });
  const run = ready(await clientOf(store).log.open(runOptions({ policy })));
  const texts = ['{ "id": 9007199254740993 }', '{"amount":1,"amount":999}', "not JSON"];
  for (const argsText of texts) await run.call({ tool: "constructor", effect: "once", argsText }, () => "done");
  expect(asked).toEqual([{ id: 9007199254740993n }, texts[1], texts[2]]);
  const steps = (await eventsOf(store, run)).filter(({ type }) => type === "step");
  expect(await Promise.all(steps.map(({ args }) => contentOf(store, run, args)))).toEqual(texts);
});

const never = () => new Promise(() => {});
const aborted = () => AbortSignal.abort("stop");

test.each([
  ["error", {}, () => Promise.reject(new RangeError("bug")), RangeError],
  ["policy_denied", { policy: denyAll }, (look) => look(), PolicyDeniedError],
  ["budget_exhausted", { maxSteps: 1 }, (look) => look().then(() => look()), BudgetExhaustedError],
  ["timeout", { timeoutSeconds: 0.02 }, never, TimeoutError],
  ["cancelled", { signal: aborted() }, never, undefined],
])("a run is closed with the reason %s", async (termination, options, agent, thrown) => {
  const run = ready(await clientOf(store).log.open(runOptions(options)));
  const error = await run.perform(() => agent(run.tool("look", READ, () => 1))).catch((error) => error);
  if (thrown) expect(error).toBeInstanceOf(thrown);
  expect(await summaryOf(store, run)).toMatchObject({ termination, integrity: "verified" });
});

test("a halted run stays open, even if the agent swallows the error and returns", async () => {
  const run = ready(await clientOf(store).log.open(runOptions()));
  await resumeCalls(store, run.ref).halt();
  const look = run.tool("look", READ, () => expect.unreachable());
  await expect(run.perform(() => Promise.allSettled([look(), look()]))).rejects.toBeInstanceOf(HaltedError);
  expect(await summaryOf(store, run)).toMatchObject({ termination: null, steps: 0 });
});

test("the intent is kept, and a checkpoint is one call", async () => {
  const limit = { id: "limit", source: "handbook", text: "At most 50" };
  const run = ready(await clientOf(store).log.open(runOptions({ constraints: [limit] })));
  await run.tool("look", READ, () => 1)();
  run.intent.accept({ id: "quiet", source: "user", text: "No email" });
  run.intent.release(limit, "Raised by the owner");
  run.intent.amendGoal("Refund half", { by: "user", reason: "One item arrived" });
  run.intent.assumptions.set("card", "The card is valid");
  run.intent.obligations.set("tell", "Tell the customer");
  await run.checkpoint({ next: 2 });
  const events = await eventsOf(store, run);
  expect(events.slice(-4, -1).map(({ type }) => type)).toEqual([
    "constraint.accepted",
    "constraint.released",
    "goal.amended",
  ]);
  expect(events.at(-1)).toMatchObject({
    goal: { digest: digestOf("Refund half") },
    constraints: [{ id: "quiet", acceptedAtStep: 1 }],
    assumptions: [{ id: "card" }],
    obligations: [{ id: "tell" }],
  });
});

test("digests-only mode sends no content, and records the digests that the content would have had", async () => {
  const marker = "secret-marker";
  const record = async (digestsOnly: boolean) => {
    const { log, wire } = clientOf(store, { digestsOnly });
    const options = runOptions({ goal: marker, constraints: [{ id: "c", source: "s", text: marker }] });
    const run = ready(await log.open(options));
    run.observe([marker, "\ud800"]);
    run.message("user", marker);
    await run.tool("pay", { effect: "once" }, (_args: object) => Buffer.from(marker))({ marker, big: 10n ** 21n });
    await run.checkpoint(marker);
    const digests = JSON.stringify(await eventsOf(store, run)).match(/(?<="digest":")[^"]+/g);
    await log.resume(options);
    return { sent: wire.requests.map(({ body }) => body).join(), digests };
  };
  const [full, bare] = [await record(false), await record(true)];
  expect(full.sent).toContain(marker);
  expect(bare.sent).not.toMatch(/secret-marker|base64/);
  expect(bare.digests).toEqual(full.digests);
});

test("a decision or arguments that the server would refuse cost no step number", async () => {
  const decisions: any[] = [{ decisionId: 7 }, { set: "" }, {}];
  const policy = () => ({ allow: true, rule: "any", version: "1", ...decisions.shift() });
  const run = ready(await clientOf(store).log.open(runOptions({ policy })));
  const look = (fields) => run.call({ tool: "look", ...READ, ...fields }, () => "seen");
  await expect(look({ args: 1 })).rejects.toThrow(/decisionId must be text/);
  await expect(look({ args: 1 })).rejects.toThrow(/set must be text/);
  await expect(look({ argsText: {} })).rejects.toThrow(/argsText must be text/);
  expect(await look({ args: 1, argsText: undefined })).toMatchObject({ status: "ok", step: 1 });
});

test("a write without a key runs again, even after a try whose outcome is unknown", async () => {
  const run = ready(await clientOf(store).log.open(runOptions()));
  const call = { tool: "shell", effect: "repeatable", keyed: false, args: "make" } as const;
  await run.call(call, () => Promise.reject(new Error("Lost")));
  await run.call(call, () => "made");
  expect(await resultsOf(store, run)).toEqual([
    [1, "unknown"],
    [2, "ok"],
  ]);
  await expect(run.call({ ...call, effect: "once" }, () => "made")).rejects.toThrow(/needs its key/);
});
