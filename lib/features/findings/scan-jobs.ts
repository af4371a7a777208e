import { setImmediate as yieldToRequests } from "node:timers/promises";
import { and, eq, lte, notInArray } from "drizzle-orm";
import { isOutage } from "@/db/failures";
import { findingScans } from "@/db/schema/findings";
import { advanceFollower } from "@/lib/features/ledger/outbox";
import { tracers } from "@/lib/features/origins/tracer";
import type { Context } from "@/lib/server/context";
import type { Job } from "@/lib/server/jobs";
import { followIntegrity } from "./broken-runs";
import { findingsFollower } from "./scan-queue";
import { readers, type ScanOptions, scanRun } from "./scan-run";
import { scanTogether } from "./scan-together";

const TURN_MS = 100;
const RUNS_AT_ONCE = 50;
const RETRY_MS = 10 * 60_000;

/** Gives one run a turn. A run that cannot be read is set aside and counted, so that it holds up no other. */
export async function scanOrSetAside(ctx: Context, chain: number, options?: ScanOptions): Promise<boolean> {
  const note = async (set: Partial<typeof findingScans.$inferInsert>): Promise<void> => {
    await ctx.db.orm
      .insert(findingScans)
      .values({ chain, ...set })
      .onConflictDoUpdate({ target: findingScans.chain, set });
  };
  try {
    if (!(await scanRun(ctx, chain, options))) await note({ slow: true });
    return true;
  } catch (err) {
    if (isOutage(err)) throw err;
    ctx.log.error({ err, chain }, "The detectors could not read a run, and will try again");
    const retryAt = new Date(ctx.now().getTime() + RETRY_MS);
    await note({ failed: true, dueAt: retryAt, restsUntil: retryAt });
    return false;
  }
}

/** Scans what it can of these runs in one batch. Gives those, and the ones that are next to be scanned alone. */
async function scanBatch(ctx: Context, chains: number[], afresh = false): Promise<[number[], alone: number[]]> {
  try {
    const { scanned, large } = await scanTogether(ctx, chains, afresh);
    const reached = chains.findLastIndex((chain) => scanned.includes(chain) || large.includes(chain));
    const passed = reached < 0 ? chains : chains.slice(0, reached + 1);
    return [scanned, passed.filter((chain) => !scanned.includes(chain))];
  } catch (err) {
    if (isOutage(err)) throw err;
    // Alone, the run that is at fault fails again and is set aside.
    return [[], chains];
  }
}

/** Reads each of these runs from its start, and deletes the findings that it does not bear out. */
export async function scanAfresh(ctx: Context, chains: readonly number[]): Promise<void> {
  for (let next = 0; next < chains.length; ) {
    const [scanned, alone] = await scanBatch(ctx, chains.slice(next, next + RUNS_AT_ONCE), true);
    for (const chain of alone) {
      await scanOrSetAside(ctx, chain, { afresh: true });
      await yieldToRequests();
    }
    next += scanned.length + alone.length;
  }
}

/** Long runs queue apart and are finished one at a time, so short ones never wait for them. */
async function scanDue(ctx: Context, slow: boolean): Promise<boolean> {
  // A request may be reading a long run to its end, and no job should wait behind that.
  const isFree = notInArray(findingScans.chain, [...readers(ctx).inUse(), ...tracers(ctx).inUse()]);
  const due = await ctx.db.orm
    .select({ chain: findingScans.chain })
    .from(findingScans)
    .where(and(eq(findingScans.slow, slow), lte(findingScans.dueAt, ctx.now()), isFree))
    .orderBy(findingScans.dueAt, findingScans.chain)
    .limit(slow ? 1 : RUNS_AT_ONCE);
  const chains = due.map(({ chain }) => chain);
  const endMs = performance.now() + TURN_MS;
  for (const chain of chains.length > 1 ? (await scanBatch(ctx, chains))[1] : chains) {
    await scanOrSetAside(ctx, chain, { deadlineMs: performance.now() + TURN_MS });
    if (performance.now() > endMs) break;
  }
  return due.length > 0;
}

export const FINDING_JOBS: Job[] = [
  { name: "scan-runs", everyMs: 500, run: (ctx) => scanDue(ctx, false) },
  { name: "scan-long-runs", everyMs: 500, isBulk: true, run: (ctx) => scanDue(ctx, true) },
  { name: "follow-integrity", everyMs: 2_000, run: (ctx) => followIntegrity(ctx) },
];

/** Does the background work now, for a caller with no server to do it, until none is left or the time is up. */
export async function catchUpFindings(ctx: Context, budgetMs = Number.POSITIVE_INFINITY): Promise<void> {
  const endMs = performance.now() + budgetMs;
  for (let hasMore = true; hasMore && performance.now() < endMs; ) {
    hasMore = await advanceFollower(ctx, findingsFollower);
    for (const job of FINDING_JOBS) hasMore = (await job.run(ctx)) || hasMore;
  }
}
