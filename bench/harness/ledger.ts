import assert from "node:assert/strict";
import type { Page, RunSummary } from "@/lib/core/run/views";
import { postAll } from "./http";
import type { Store } from "./store";

const headersFor = ({ apiKey }: Store, type: string): Record<string, string> => ({
  authorization: `Bearer ${apiKey}`,
  "content-type": type,
});

export const send = (store: Store, requests: Iterable<Buffer>, atOnce?: number): Promise<void> =>
  postAll(`${store.url}/api/v1/events`, headersFor(store, "application/json"), requests, atOnce);

export const sendSpans = (store: Store, requests: Iterable<Buffer>): Promise<void> =>
  postAll(`${store.url}/v1/traces`, headersFor(store, "application/x-protobuf"), requests);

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
