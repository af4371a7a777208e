import { and, eq, sql } from "drizzle-orm";
import { integrityPasses } from "@/db/schema/log";
import { checkLeaves } from "@/lib/features/log/check-leaves";
import { readLog } from "@/lib/features/log/read-log";
import type { Context } from "@/lib/server/context";
import type { Job } from "@/lib/server/jobs";
import { batchesAfter } from "./chain-batches";
import { checkChains } from "./check-run";
import { checkTables } from "./check-tables";
import { FAILURES_REMEMBERED, rememberPass } from "./passes";
import { placedFailures } from "./verify-store";

type Pass = typeof integrityPasses.$inferSelect;

/** Between passes the job rests this long, or as long as the last one took. */
const LEAST_REST_MS = 60_000;

const isRunning = eq(integrityPasses.name, "running");

async function duePass(ctx: Context): Promise<Pass | undefined> {
  const passes = await ctx.db.orm.select().from(integrityPasses);
  const running = passes.find(({ name }) => name === "running");
  const [last] = passes;
  if (running) return running;
  const now = ctx.now();
  const restMs = last ? Math.max(LEAST_REST_MS, last.touchedAt.getTime() - last.startedAt.getTime()) : 0;
  if (last && Math.abs(now.getTime() - last.touchedAt.getTime()) < restMs) return undefined;
  const lastLeaves = sql`(select coalesce(max(position) + 1, 0) from log_leaves)`;
  const lastChain = sql`(select coalesce(max(id), 0) from chains)`;
  const fresh = { name: "running" as const, startedAt: now, touchedAt: now, lastLeaves, lastChain, failures: [] };
  return (await ctx.db.orm.insert(integrityPasses).values(fresh).onConflictDoNothing().returning())[0];
}

type Progress = Pick<Pass, "leaves" | "chain" | "failures">;

/** The next batch of leaves and the next of chains. Undefined once the pass has covered what there was at its start. */
async function step(ctx: Context, pass: Pass): Promise<Progress | undefined> {
  const { head } = await readLog(ctx, ctx.db);
  const hasLeaves = head && pass.leaves < Math.min(head.size, pass.lastLeaves);
  const leaves = hasLeaves ? await checkLeaves(ctx.db, pass.leaves, head) : undefined;
  const [ids] = pass.chain < pass.lastChain ? await batchesAfter(ctx.db, pass.chain) : [];
  if (!leaves && !ids) return undefined;
  const results = ids ? (await checkChains(ctx, ids)).results : [];
  const failures = [...pass.failures, ...(leaves?.failures ?? []), ...results.flatMap(placedFailures)];
  return {
    leaves: leaves?.next ?? pass.leaves,
    chain: ids?.at(-1) ?? pass.chain,
    failures: failures.slice(0, FAILURES_REMEMBERED),
  };
}

async function finish(ctx: Context, pass: Pass): Promise<void> {
  const { failure } = await readLog(ctx, ctx.db);
  const failures = [...(failure ? [failure] : []), ...(await checkTables(ctx)), ...pass.failures];
  const codes = [...new Set(failures.map(({ code }) => code))];
  if (codes.length > 0) ctx.log.error({ codes }, "Evidence is broken. Run intentlog verify");
  await rememberPass(ctx, pass.startedAt, failures);
  await ctx.db.orm.delete(integrityPasses).where(isRunning);
}

/** Verifies the whole store again and again, one batch a second. Servers share the pass, and a restart resumes it. */
export const passOverStore: Job = {
  name: "pass-over-store",
  isBulk: true,
  everyMs: 1_000,
  async run(ctx) {
    const pass = await duePass(ctx);
    if (!pass) return false;
    const progress = await step(ctx, pass);
    const unmoved = and(isRunning, eq(integrityPasses.leaves, pass.leaves), eq(integrityPasses.chain, pass.chain));
    if (progress) await ctx.db.orm.update(integrityPasses).set(progress).where(unmoved);
    else await finish(ctx, pass);
    return false;
  },
};
