import { setTimeout as sleep } from "node:timers/promises";
import { allRuns, countBack, send, stepsIn } from "@/bench/harness/ledger";
import { type Bench, milliseconds, perSecond } from "@/bench/harness/section";
import type { Store } from "@/bench/harness/store";
import { plural } from "@/lib/core/text";
import { skewedRequests } from "./skewed-runs";

const POLL_MS = 5_000;

async function isCaughtUp({ api }: Store): Promise<boolean> {
  const waiting = async (path: string): Promise<number> => (await api.get<{ waiting: number }>(path)).waiting;
  const { items } = await api.get<{ items: unknown[] }>("/runs?integrity=unchecked&limit=1");
  return (
    items.length +
      (await waiting("/search/index")) +
      (await waiting("/findings?limit=1")) +
      (await waiting("/costs")) ===
    0
  );
}

export async function catchUp(store: Store): Promise<void> {
  while (!(await isCaughtUp(store))) await sleep(POLL_MS);
}

/** Grows one store to each size in turn, and measures it there once its background jobs have caught up. */
export function atEachSize(
  { sizes, withStore, report }: Bench,
  measure: (store: Store, size: number) => Promise<void>,
  options = { dashboard: true },
): Promise<void> {
  const growAndMeasure = async (store: Store): Promise<void> => {
    const runs = await allRuns(store);
    // What a measurement has added to a kept store is no part of its size.
    const added = stepsIn(runs.filter(({ runId }) => runId.startsWith("bench-")));
    let held = stepsIn(runs) - added;
    for (const size of sizes) {
      if (size < held) throw new Error(`The store that was kept already holds ${plural(held, "step")}.`);
      const fillMs = size > held ? await milliseconds(() => send(store, skewedRequests(held, size), 1)) : 0;
      const catchUpMs = await milliseconds(() => catchUp(store));
      if (size > held) {
        const name = `${plural(size, "step")}: recorded, verified, scanned for findings and indexed`;
        report(name, "steps/s", perSecond(size - held, [fillMs + catchUpMs]));
      }
      await countBack(store, size + added);
      held = size;
      await measure(store, size);
    }
  };
  return withStore(growAndMeasure, options);
}

/** The same, for a measurement that stops the server. Unless the store is kept, each size has a new one. */
export async function stoppedAtEachSize(
  bench: Bench,
  measure: (store: Store, size: number) => Promise<void>,
): Promise<void> {
  const stopAndMeasure = (store: Store, size: number): Promise<void> => store.stop().then(() => measure(store, size));
  for (const size of bench.sizes) await atEachSize({ ...bench, sizes: [size] }, stopAndMeasure, { dashboard: false });
}
