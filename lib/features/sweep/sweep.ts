import { setImmediate as yieldToRequests } from "node:timers/promises";
import { desc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { sweeps } from "@/db/schema/governance";
import { projects } from "@/db/schema/projects";
import { paging } from "@/lib/core/paging";
import { validate } from "@/lib/core/validate";
import { deleteDoomed } from "@/lib/features/content/objects";
import { finishRemovals } from "@/lib/features/tombstones/remove-run";
import { type Actor, authorise, serverActor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import type { Job } from "@/lib/server/jobs";
import type { SweepCursor } from "./plan-batch";
import { type Swept, sweepBatch } from "./sweep-batch";

/** A call answers at the first run's end after this long, so that no proxy gives up on it. */
const CALL_MS = 15_000;
const DAYS_LISTED = 30;

export const sweepRequest = z.strictObject({ dryRun: z.boolean().default(false), cursor: paging.cursor });

/** Sweeps the actor's project now. With a `nextCursor`, call again. */
export async function sweepNow(
  ctx: Context,
  actor: Actor,
  input: unknown,
): Promise<Swept & { nextCursor: string | null }> {
  authorise(actor, "data.govern");
  const { dryRun, cursor: from } = validate(sweepRequest, input);
  const endMs = performance.now() + CALL_MS;
  const total = { pieces: 0, bytes: 0, removedRuns: 0 };
  let cursor: SweepCursor | null = { chain: Number.parseInt(from ?? "0", 10) };
  while (cursor && (cursor.within || performance.now() < endMs)) {
    const { next, ...batch }: Swept & { next: SweepCursor | null } = await sweepBatch(ctx, actor, cursor, { dryRun });
    for (const name of ["pieces", "bytes", "removedRuns"] as const) total[name] += batch[name];
    cursor = next;
    while (!dryRun && ((await deleteDoomed(ctx)) || (await finishRemovals.run(ctx)))) await yieldToRequests();
    await yieldToRequests();
  }
  return { ...total, nextCursor: cursor && String(cursor.chain) };
}

/** One pass over every project. A server that is stopped starts its pass again, and skips what is done. */
export const sweepExpired: Job = {
  name: "sweep",
  isBulk: true,
  everyMs: 5 * 60_000,
  async run(ctx) {
    if (ctx.clock?.isDoubted) return false;
    const pass = ctx.shared("sweep-pass", (): { project: string; cursor: SweepCursor }[] => []);
    if (pass.length === 0) {
      pass.push(...(await ctx.db.orm.select().from(projects)).map(({ id }) => ({ project: id, cursor: { chain: 0 } })));
    }
    // Taken off the pass first, so that a project whose batch fails does not hold up the others.
    const turn = pass.shift();
    const next = turn && (await sweepBatch(ctx, serverActor(turn.project), turn.cursor)).next;
    if (next) pass.push({ ...turn, cursor: next });
    return pass.length > 0;
  },
};

export type SweptDay = Swept & { day: string; policyVersion: number };

/** What went on the latest days on which anything did. The audit chain has each batch, run by run. */
export async function listSweeps(ctx: Context, actor: Actor): Promise<SweptDay[]> {
  authorise(actor, "runs.read");
  const day = sql<string>`to_char(${sweeps.asOf} at time zone 'UTC', 'YYYY-MM-DD')`;
  return ctx.db.orm
    .select({
      day,
      policyVersion: sweeps.policyVersion,
      pieces: sql`sum(${sweeps.pieces})`.mapWith(Number),
      bytes: sql`sum(${sweeps.bytes})`.mapWith(Number),
      removedRuns: sql`sum(${sweeps.removedRuns})`.mapWith(Number),
    })
    .from(sweeps)
    .where(eq(sweeps.project, actor.project))
    .groupBy(day, sweeps.policyVersion)
    .orderBy(desc(day), desc(sweeps.policyVersion))
    .limit(DAYS_LISTED);
}
