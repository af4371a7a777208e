import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "./context";
import type { Load } from "./load";

/** Background work. Several servers may run the same job at once, so it takes its own locks. */
export interface Job {
  name: string;
  everyMs: number;
  /** It works through the store, or one batch may take seconds. Such jobs queue apart, so no alert waits for them. */
  isBulk?: boolean;
  /** Someone is waiting for it to finish, so it gives little way to requests. */
  isUrgent?: boolean;
  /** Does one short batch, and says whether more is waiting. */
  run(ctx: Context): Promise<boolean>;
}

/** While requests never let up, a job rests this many times as long as it worked. Under light traffic it hardly rests. */
const restFactor = ({ isBulk, isUrgent }: Job): number => (isUrgent ? 1 : isBulk ? 39 : 19);

const LONGEST_REST_MS = 5_000;

async function runInTurn(ctx: Context, jobs: readonly Job[], load: Load, signal: AbortSignal): Promise<void> {
  const queue = jobs.map((job) => ({ job, dueMs: 0 }));
  while (!signal.aborted && queue.length > 0) {
    const next = queue.reduce((first, other) => (other.dueMs < first.dueMs ? other : first));
    await sleep(Math.max(0, next.dueMs - performance.now()), undefined, { signal }).catch(() => {});
    if (signal.aborted) return;
    const startMs = performance.now();
    const hasMore = await next.job.run(ctx).catch((err: unknown) => {
      ctx.log.error({ err, job: next.job.name }, "A background job failed, and will be tried again");
      return false;
    });
    const endMs = performance.now();
    const restMs = Math.min(LONGEST_REST_MS, (endMs - startMs) * restFactor(next.job) * load.share() ** 2);
    next.dueMs = endMs + Math.max(restMs, hasMore ? 0 : next.job.everyMs);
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
