import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "./context";
import type { Load } from "./load";

/** Background work. Several servers may run the same job at once, so it takes its own locks. */
export interface Job {
  name: string;
  everyMs: number;
  /** It works through the store, or one batch may take seconds. Such jobs queue apart, so no alert waits for them. */
  isBulk?: boolean;
  /** Does one short batch, and says whether more is waiting. */
  run(ctx: Context): Promise<boolean>;
}

/** While requests never let up, a job rests this many times as long as it worked. Under light traffic it hardly rests. */
const REST_AT_FULL_LOAD = 19;
const LONGEST_REST_MS = 5_000;
const REST_SLICE_MS = 100;

async function runInTurn(ctx: Context, jobs: readonly Job[], load: Load, signal: AbortSignal): Promise<void> {
  const queue = jobs.map((job) => ({ job, dueMs: 0 }));
  const rest = (ms: number): Promise<void> => sleep(ms, undefined, { signal }).catch(() => {});

  while (!signal.aborted && queue.length > 0) {
    const next = queue.reduce((first, other) => (other.dueMs < first.dueMs ? other : first));
    await rest(Math.max(0, next.dueMs - performance.now()));
    if (signal.aborted) return;
    const startMs = performance.now();
    const hasMore = await next.job.run(ctx).catch((err: unknown) => {
      ctx.log.error({ err, job: next.job.name }, "A background job failed, and will be tried again");
      return false;
    });
    const endMs = performance.now();
    next.dueMs = endMs + (hasMore ? 0 : next.job.everyMs);
    const owedMs = (): number =>
      endMs + Math.min(LONGEST_REST_MS, (endMs - startMs) * REST_AT_FULL_LOAD * load.share() ** 2) - performance.now();
    while (!signal.aborted && owedMs() >= 1) await rest(Math.min(REST_SLICE_MS, owedMs()));
  }
}

/** Runs the jobs until the returned function is called. */
export function startJobs(ctx: Context, jobs: readonly Job[], load: Load): () => Promise<void> {
  const stop = new AbortController();
  const lanes = [jobs.filter(({ isBulk }) => isBulk), jobs.filter(({ isBulk }) => !isBulk)];
  const running = Promise.all(lanes.map((lane) => runInTurn(ctx, lane, load, stop.signal)));
  return async () => {
    stop.abort();
    await running;
  };
}
