import { expect, test } from "vitest";
import { EffectInDoubtError, ResultGoneError, TimeoutError, ToolFailure } from "@/lib/sdk";
import { systemClock } from "@/lib/sdk/wire/clock";
import { clientOf, digestOf, eventsOf, ready, resultsOf, runOptions } from "../support/sdk";
import { storeForFile } from "../support/store";

const store = storeForFile();
const ONCE = { effect: "once" } as const;
const open = async (client = {}, options = {}) => ready(await clientOf(store, client).log.open(runOptions(options)));

/** A tool that throws the given errors, and then succeeds. */
function failing(...errors: Error[]) {
  const keys: unknown[] = [];
  const tool = (_args, { key }) => {
    keys.push(key);
    if (errors.length > 0) throw errors.shift();
    return "paid";
  };
  return { keys, tool };
}

test("a once tool runs one time for the same arguments, also in parallel, and is given the documented key", async () => {
  const run = await open();
  const keys: unknown[] = [];
  const pay = run.tool("pay", ONCE, (_args: object, { key }) => ({ id: 9007199254740993n, n: keys.push(key) }));
  const outcomes = await Promise.all([pay.outcome({ a: 1, b: 2 }), pay.outcome({ b: 2, a: 1 })]);
  const value = { id: 9007199254740993n, n: 1 };
  expect(outcomes).toMatchObject([
    { value, replayed: false },
    { value, replayed: true },
  ]);
  expect(keys).toEqual([digestOf(`["${run.id}","pay",{"a":1,"b":2}]`)]);
  await pay({ a: 1, b: 2 }, { name: "second instalment" });
  expect(keys).toHaveLength(2);
});

test("arguments that differ only as text get different keys", async () => {
  const pay = (await open()).tool("pay", ONCE, (order: unknown) => order);
  for (const order of ["1000", "1e3", 1000]) expect(await pay.outcome(order)).toMatchObject({ replayed: false });
});

test("a repeatable tool runs for each call, under a key of its own", async () => {
  const { keys, tool } = failing();
  const toggle = (await open()).tool("toggle", { effect: "repeatable" }, tool);
  await Promise.all([toggle(), toggle()]);
  await toggle();
  expect(new Set(keys).size).toBe(3);
});

test.each(["once", "repeatable"] as const)("a plain throw leaves a %s effect in doubt", async (effect) => {
  const run = await open();
  const { keys, tool } = failing(new Error("socket closed"));
  const pay = run.tool("pay", { effect }, tool);
  await expect(pay()).rejects.toThrow("socket closed");
  await expect(pay()).rejects.toBeInstanceOf(EffectInDoubtError);
  expect(keys).toHaveLength(1);
  expect(await resultsOf(store, run)).toEqual([[1, "unknown"]]);
});

test("a definite failure is replayed, and a retryable one runs again", async () => {
  const { keys, tool } = failing(new ToolFailure("busy", { retryable: true }), new ToolFailure("declined"));
  const pay = (await open()).tool("pay", ONCE, tool);
  await expect(pay()).rejects.toThrow("busy");
  await expect(pay()).rejects.toMatchObject({ message: "declined", replayed: false });
  await expect(pay()).rejects.toMatchObject({ name: "ToolFailure", message: "declined", replayed: true });
  expect(keys).toHaveLength(2);
});

test("a tool that honours the key is tried again under the same key", async () => {
  const { keys, tool } = failing(new Error("socket closed"));
  const pay = (await open()).tool("pay", { ...ONCE, honoursKey: true }, tool);
  await expect(pay()).rejects.toThrow();
  expect(await pay()).toBe("paid");
  expect(keys).toEqual([keys[0], keys[0]]);
});

test("what the reconcile hook finds is recorded and replayed", async () => {
  const { keys, tool } = failing(new Error("socket closed"));
  const reconcile = ({ key }) => ({ status: "ok", result: `found ${key}` }) as const;
  const pay = (await open()).tool("pay", { ...ONCE, reconcile }, tool);
  await expect(pay()).rejects.toThrow();
  expect(await pay.outcome()).toMatchObject({ value: `found ${keys[0]}`, replayed: true });
});

test("'not happened' counts only when said after the time-out, even if this machine's clock is an hour ahead", async () => {
  const run = await open({ clock: { ...systemClock, now: () => Date.now() + 3_600_000 } });
  const { keys, tool } = failing(new Error("socket closed"));
  let asked = 0;
  // The first try lands just after the hook has looked, and then its time-out passes.
  const reconcile = () => {
    store.clock.offsetMs += 2_000;
    return asked++ === 0 ? ({ status: "not_happened" } as const) : ({ status: "ok", result: "late" } as const);
  };
  const pay = run.tool("pay", { ...ONCE, timeoutSeconds: 2, reconcile }, tool);
  await expect(pay()).rejects.toThrow();
  expect(await pay()).toBe("late");
  expect(keys).toHaveLength(1);
});

test("an effect that did not happen runs after its time-out", async () => {
  const { keys, tool } = failing(new Error("socket closed"));
  const pay = (await open()).tool("pay", { ...ONCE, reconcile: () => ({ status: "not_happened" }) }, tool);
  await expect(pay()).rejects.toThrow();
  store.clock.offsetMs += 301_000;
  expect(await pay.outcome()).toMatchObject({ value: "paid", replayed: false });
  expect(keys).toHaveLength(2);
});

test("cancelling a run ends its wait for an earlier try's time-out", async () => {
  const cancel = new AbortController();
  const run = await open({}, { signal: cancel.signal });
  const reconcile = () => {
    setTimeout(() => cancel.abort("stop"));
    return { status: "not_happened" } as const;
  };
  const pay = run.tool("pay", { ...ONCE, reconcile }, failing(new Error("socket closed")).tool);
  await expect(pay()).rejects.toThrow();
  const retry = pay();
  await Promise.all([expect(run.perform(() => retry)).rejects.toBe("stop"), expect(retry).rejects.toBe("stop")]);
});

test("a tool that times out is aborted and in doubt, until its late result settles it", async () => {
  const run = await open();
  let finish;
  let signal;
  const pay = run.tool("pay", { ...ONCE, timeoutSeconds: 2 }, (_args, context) => {
    signal = context.signal;
    return new Promise((resolve) => (finish = resolve));
  });
  await expect(pay()).rejects.toBeInstanceOf(TimeoutError);
  expect(signal.aborted).toBe(true);
  await finish("late");
  await new Promise(setImmediate);
  expect(await pay()).toBe("late");
});

test("a tool does not run once its time-out has passed on the way", async () => {
  const run = await open({ clock: { ...systemClock, stopwatch: () => () => 60_000 } });
  const pay = run.tool("pay", { ...ONCE, timeoutSeconds: 60 }, () => expect.unreachable());
  expect(await pay.outcome()).toMatchObject({ status: "not_happened", error: expect.any(TimeoutError) });
  await run.flush();
  expect(await resultsOf(store, run)).toEqual([[1, "not_happened"]]);
});

test("an effect whose result was not kept says so, and does not run again", async () => {
  const { keys, tool } = failing();
  const pay = (await open({ digestsOnly: true })).tool("pay", ONCE, tool);
  await pay();
  await expect(pay()).rejects.toBeInstanceOf(ResultGoneError);
  expect(keys).toHaveLength(1);
});

test("an effect is recorded whatever it returns, and arguments without a faithful form stop it", async () => {
  const run = await open();
  const odd: any = { half: "\ud800", nul: "x\0y", when: new Date(Number.NaN), error: new Error("x"), fn() {} };
  odd.self = odd;
  const pay = run.tool("pay", ONCE, (_args: unknown) => odd);
  await expect(pay({ odd: [odd.fn] })).rejects.toThrow("args.odd[0] cannot be recorded: it is a function.");
  expect(await pay(1)).toBe(odd);
  expect(await pay(1)).toMatchObject({ half: "\ud800", nul: "x\0y", self: "[a cycle]" });
  expect((await eventsOf(store, run)).find(({ type }) => type === "step").step).toBe(1);
});

test("argument text with other spacing, key order or spelling is the same once call", async () => {
  const run = await open();
  const { keys, tool } = failing();
  for (const argsText of [
    '{"cents":450,"to":"é"}',
    '{ "to": "\\u00e9",\n "cents": 4.5e2 }',
    '{"cents":450.0,"to":"é"}',
  ]) {
    await run.call({ tool: "pay", ...ONCE, argsText }, (context) => tool(undefined, context));
  }
  expect(keys).toHaveLength(1);
});
