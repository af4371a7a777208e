import assert from "node:assert/strict";
import type { Page, RunSummary } from "@/lib/core/run/views";
import type { Store } from "./store";

const HEADERS = { "content-type": "application/json" };

/** Resolves when every request has been acknowledged. */
export async function send({ api }: Store, requests: Iterable<Buffer>, atOnce = 2): Promise<void> {
  const waiting = requests[Symbol.iterator]() as IterableIterator<Buffer>;
  const sendRest = async (): Promise<void> => {
    for (const body of waiting) await (await api.send("/events", { method: "POST", headers: HEADERS, body })).text();
  };
  await Promise.all(Array.from({ length: atOnce }, sendRest));
}

/** Newest first. */
export async function allRuns({ api }: Store): Promise<RunSummary[]> {
  const runs: RunSummary[] = [];
  for (let query: string | null = ""; query !== null; ) {
    const page: Page<RunSummary> = await api.get(`/runs?limit=1000${query}`);
    runs.push(...page.items);
    query = page.nextCursor && `&cursor=${page.nextCursor}`;
  }
  return runs;
}

export const stepsIn = (runs: RunSummary[]): number => runs.reduce((sum, run) => sum + run.steps + run.denials, 0);

/** Fails unless the store's runs hold exactly this many steps, with no gap. Gives the runs, newest first. */
export async function countBack(store: Store, steps: number): Promise<RunSummary[]> {
  const runs = await allRuns(store);
  const found = stepsIn(runs);
  assert.deepEqual({ steps: found, gaps: runs.flatMap(({ gaps }) => gaps) }, { steps, gaps: [] });
  return runs;
}
