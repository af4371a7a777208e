import type { Context } from "./context";
import type { Job } from "./jobs";

/** Counts and logs an answered request. `route` is its pattern: a path or a query could hold content. */
export function observeRequest(ctx: Context, route: string, status: number, startMs: number): void {
  const ms = performance.now() - startMs;
  ctx.metrics?.requests.observe({ route, status }, ms / 1000);
  ctx.log.info({ route, status, ms: Math.round(ms) }, "A request was answered");
}

export function observedJob(job: Job): Job {
  const labels = { job: job.name };
  return {
    ...job,
    async run(ctx) {
      const startMs = performance.now();
      let failures = 1;
      try {
        const hasMore = await job.run(ctx);
        failures = 0;
        return hasMore;
      } finally {
        ctx.metrics?.jobSeconds.inc(labels, (performance.now() - startMs) / 1000);
        ctx.metrics?.jobFailures.inc(labels, failures);
      }
    },
  };
}
