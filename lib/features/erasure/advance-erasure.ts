import { setImmediate as yieldToRequests } from "node:timers/promises";
import { and, eq, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { doomedObjects } from "@/db/schema/content";
import { erasures } from "@/db/schema/governance";
import { isBackingUp } from "@/lib/features/backup/under-way";
import { deleteDoomed } from "@/lib/features/content/objects";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { lockGovernance } from "@/lib/features/retention/clock";
import type { Context } from "@/lib/server/context";
import type { Job } from "@/lib/server/jobs";
import { certify } from "./certify";
import { type Erasure, eraseBatch } from "./erase-batch";
import { eraseNotes } from "./erase-notes";

/** As many as a caller waits for. */
const BRIEF_BATCHES = 8;

async function findPending(db: Db, id: string): Promise<Erasure | undefined> {
  return (
    await db.orm
      .select()
      .from(erasures)
      .where(and(eq(erasures.id, id), eq(erasures.status, "pending")))
  )[0];
}

/** Does an erasure's next batch, and says whether more is left. It is safe to kill, and to run on several servers. */
export async function advanceErasure(ctx: Context, id: string): Promise<boolean> {
  const project = (await findPending(ctx.db, id))?.project;
  if (!project) return false;
  const itsObjects = sql`${doomedObjects.chain} in (select chain from erasure_runs where erasure = ${id})`;
  if (await deleteDoomed(ctx, itsObjects)) return true;

  return ledgerTransaction(ctx, async (tx) => {
    const moment = await lockGovernance(ctx, tx, project);
    const erasure = await findPending(tx, id);
    if (!erasure) return false;
    if (await eraseBatch(ctx, tx, erasure)) return true;
    if ((await tx.orm.$count(doomedObjects, itsObjects)) > 0 || (await eraseNotes(ctx, tx, erasure))) return true;
    await certify(ctx, tx, erasure, moment);
    return false;
  });
}

/** Enough to finish small erasures. */
export async function advanceBriefly(ctx: Context, ids: readonly string[]): Promise<void> {
  const waiting = [...ids];
  for (let batch = 0; waiting[0] && batch < BRIEF_BATCHES; batch++) {
    if (!(await advanceErasure(ctx, waiting[0]))) waiting.shift();
    await yieldToRequests();
  }
}

/** For the caller that has just made them pending. That is durable, so a failure here is not the caller's. */
export function startOn(ctx: Context, ids: readonly string[]): Promise<void> {
  return advanceBriefly(ctx, ids).catch((err: unknown) => {
    ctx.log.error({ err }, "An erasure could not go on, and will be tried again");
  });
}

export const finishErasures: Job = {
  name: "finish-erasures",
  isUrgent: true,
  everyMs: 2_000,
  async run(ctx) {
    // Any one, so that neither a large erasure nor a failing one holds up the rest.
    const [next] = await ctx.db.rows<{ id: string }>(
      sql`select id from erasures where status = 'pending' order by random() limit 1`,
    );
    if (next) await advanceErasure(ctx, next.id);
    // While a backup keeps an erasure's objects, trying again at once would only spin.
    return next !== undefined && !(await isBackingUp(ctx));
  },
};
