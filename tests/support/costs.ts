import { runOf } from "./events";

// A workload with its own account of what it costs, worked out call by call in whole numbers.

const PLACES = 30;

export function units(decimal: string) {
  const [whole, fraction = ""] = decimal.split(".");
  return BigInt(whole + fraction.padEnd(PLACES, "0"));
}

const decimal = (total: bigint) =>
  total
    .toString()
    .padStart(PLACES + 1, "0")
    .replace(new RegExp(`(\\d{${PLACES}})$`), ".$1")
    .replace(/\.?0*$/, "");

export interface Call {
  run: string;
  task: string;
  agent: string;
  termination: string;
  tool: string;
  day: string;
  bytes: number;
  free: boolean;
  reported?: { amount: string; currency: string };
}

/** Gives events, and the calls among them as they should be charged. */
export function workload(day: string, runs: number, seed = 1) {
  let state = seed;
  const pick = <Item>(...items: Item[]): Item => {
    state = (state * 48271) % 2147483647;
    return items[state % items.length]!;
  };
  const calls: Call[] = [];
  const events = Array.from({ length: runs }, (_, index) => {
    const run = runOf(`${day}-${seed}-${index}`);
    const about = {
      run: run.runId,
      task: pick("T-1", "T-2", "=T-3", `T-${day}`),
      agent: pick("support", "billing", ""),
      termination: pick("completed", "completed", "error", "open"),
      day,
    };
    const events = [run.started({ taskId: about.task, agent: about.agent || undefined })];
    let step = 0;
    while (step < 12) {
      const tool = pick("search", "translate", "charge", "constructor");
      const text = `${step} ${"é".repeat(pick(0, 7, 311))}`;
      const sent = { tool, args: { text } };
      const call = { ...about, tool, bytes: Buffer.byteLength(text), free: false };
      const amount = pick("0.1", "0.2", "0.00000000000000000001", "12345678901234567.89");
      const kind = pick("plain", "plain", "USD", "EUR", "bare", "denied", "replayed", "not_happened", "unanswered");
      if (kind === "denied") events.push(run.denied(++step, sent));
      else events.push(run.step(++step, { ...sent, effect: "write", idempotencyKey: true }));
      if (kind === "plain" || kind === "replayed") events.push(run.result(step));
      if (kind === "not_happened") events.push(run.result(step, { status: kind }));
      if (kind === "USD" || kind === "EUR") {
        events.push(run.result(step, { cost: { amount, currency: kind } }));
        calls.push({ ...call, reported: { amount, currency: kind } });
      } else if (kind === "bare") {
        events.push(run.result(step, { status: "error", cost: 1e-7 }));
        calls.push({ ...call, reported: { amount: "0.0000001", currency: "unstated" } });
      } else calls.push({ ...call, free: kind === "denied" || kind === "not_happened" });
      if (kind === "replayed") {
        events.push(run.step(++step, { ...sent, effect: "write", idempotencyKey: true }));
        calls.push({ ...call, free: true });
      }
    }
    return about.termination === "open" ? events : [...events, run.ended(step, { reason: about.termination })];
  });
  return { events, calls };
}

export function sumOf(calls: Call[], prices: any[]) {
  const totals = new Map<string, bigint>();
  const counts = { reportedCalls: 0, listedCalls: 0, unpricedCalls: 0, freeCalls: 0 };
  const add = (currency: string, amount: bigint) => totals.set(currency, (totals.get(currency) ?? 0n) + amount);
  for (const { tool, day, bytes, free, reported } of calls) {
    const applicable = prices.filter((price) => price.tool === tool && price.since <= day);
    const price = applicable.sort((a, b) => a.since.localeCompare(b.since)).at(-1);
    counts[free ? "freeCalls" : reported ? "reportedCalls" : price ? "listedCalls" : "unpricedCalls"]++;
    if (reported) add(reported.currency, units(reported.amount));
    else if (price && !free)
      add(price.currency, units(price.perCall ?? "0") + units(price.perByte ?? "0") * BigInt(bytes));
  }
  return { ...counts, amounts: Object.fromEntries([...totals].map(([currency, total]) => [currency, decimal(total)])) };
}

export function sumsBy(group: keyof Call, calls: Call[], prices: any[]) {
  const keys = [...new Set(calls.map((call) => call[group]))];
  return Object.fromEntries(
    keys.map((key) => [
      key,
      sumOf(
        calls.filter((call) => call[group] === key),
        prices,
      ),
    ]),
  );
}
