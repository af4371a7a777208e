import { eq, not, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { chains } from "@/db/schema/ledger";
import { runs } from "@/db/schema/runs";
import { tombstones } from "@/db/schema/tombstones";
import { IntentlogError } from "@/lib/core/errors";
import { type Tombstone, tombstoneMessage } from "@/lib/core/ledger/tombstone";
import { auditRef } from "@/lib/features/audit/record-audit";
import { verifyChain } from "@/lib/features/integrity/verify-chain";
import { queueForLog } from "@/lib/features/log/backlog";
import type { Context } from "@/lib/server/context";
import type { Job } from "@/lib/server/jobs";
import { clearBatch } from "./clear-run";
import { keepSpentKeys } from "./spent-keys";

export type Removal = Pick<Tombstone, "reason" | "basis">;

/**
 * Signs a run's tombstone and deletes its first batch of rows, in the caller's transaction. From that commit on the
 * run is gone for every reader and writer, and a job deletes what is left. Doing it again gives the same tombstone.
 * The caller has authorised the removal, dealt with holds and with content's bytes, and audits it.
 */
export async function buryRun(ctx: Context, tx: Db, id: number, { reason, basis }: Removal): Promise<Tombstone> {
  const [chain] = await tx.orm.select().from(chains).where(eq(chains.id, id)).for("update");
  if (!chain || chain.ref === auditRef(chain.project)) throw new IntentlogError("not_found", "There is no such run.");
  const [earlier] = await tx.orm.select().from(tombstones).where(eq(tombstones.chain, id));
  if (earlier) return earlier.tombstone;

  const wasSound = (await verifyChain(ctx, tx, id, { recordsOnly: true })).integrity !== "broken";
  const [run] = await tx.orm.delete(runs).where(eq(runs.chain, id)).returning({ state: runs.state });
  // A removed run cannot be restarted, so only a successor that is already there could repeat its effects.
  const spentKeys = run && run.state?.successor !== null ? await keepSpentKeys(ctx, tx, id) : null;
  const { project, ref, records, head } = chain;
  const facts = { project, ref, records, head, reason, basis, removedAt: ctx.now().toISOString(), wasSound, spentKeys };
  const { signer } = ctx.keys;
  const tombstone = { ...facts, keyId: signer.keyId, signature: signer.sign(tombstoneMessage(facts)) };

  await tx.orm.insert(tombstones).values({ chain: id, tombstone, cleared: false });
  await tx.rows(sql`update chains set revision = revision + 1 where id = ${id}`);
  const hasMore = await clearBatch(ctx, tx, id);
  // What is derived leaves its lists now, and is purged once more after the last record.
  if (hasMore) for (const derived of ctx.derived) await derived.purge(ctx, tx, id, "records");
  await queueForLog(tx, [id], ctx.now());
  return tombstone;
}

/** Does the next batch of an unfinished removal, and says whether more of it is left. */
function continueRemoval(ctx: Context, chain: number): Promise<boolean> {
  return ctx.db.transaction(async (tx) => {
    const unfinished = await tx.rows(sql`select from chains join tombstones on chain = id
      where id = ${chain} and not cleared for update of chains`);
    return unfinished.length > 0 && clearBatch(ctx, tx, chain);
  });
}

export const finishRemovals: Job = {
  name: "finish-removals",
  isUrgent: true,
  everyMs: 10_000,
  async run(ctx) {
    const [next] = await ctx.db.orm.select().from(tombstones).where(not(tombstones.cleared)).limit(1);
    if (next) await continueRemoval(ctx, next.chain);
    return next !== undefined;
  },
};
