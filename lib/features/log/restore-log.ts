import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/database";
import { IntentlogError } from "@/lib/core/errors";
import { reasonText } from "@/lib/core/events/fields";
import type { RestoreLeaf } from "@/lib/core/log/leaf";
import { validate } from "@/lib/core/validate";
import { auditEveryProject } from "@/lib/features/audit/audit-every-project";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { type Actor, requireOperator } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { checkLeaves } from "./check-leaves";
import { lockLog, signLeaves } from "./extend-log";
import { bringLogUpToDate } from "./keep-log";
import type { LogState } from "./read-log";
import { frontierAt } from "./stored-tree";
import { fetchSavedNotes } from "./targets";

export const restoreRequest = z.strictObject({
  reason: reasonText,
  acceptDamage: z.boolean().default(false).describe("Go on from the last sound leaf of a log that is itself damaged"),
});

/** How many leaves can be kept, and whether the log has any fault besides being out of date. */
async function survey(tx: Db, { head, size }: LogState): Promise<{ sound: number; isDamaged: boolean }> {
  let isDamaged = size !== (head?.size ?? 0);
  for (let from = 0; from < size; ) {
    const { next, damagedFrom, failures } = await checkLeaves(tx, from, { size, root: head?.root ?? "" });
    if (damagedFrom !== undefined) return { sound: damagedFrom, isDamaged: true };
    isDamaged ||= failures.some(({ code }) => code === "log_altered");
    from = next;
  }
  return { sound: size, isDamaged };
}

/** Records that the store was put back to an earlier state, under a new origin. No tree head is copied out yet. */
export async function recordRestore(ctx: Context, actor: Actor, input: unknown): Promise<RestoreLeaf> {
  requireOperator(actor);
  const { reason, acceptDamage } = validate(restoreRequest, input);
  return ledgerTransaction(ctx, async (tx) => {
    const log = await lockLog(ctx, tx);
    const { sound, isDamaged } = await survey(tx, log);
    if (isDamaged && !acceptDamage) {
      const advice = "Restore a sound backup or, to go on from its last sound leaf, add --accept-damage.";
      throw new IntentlogError("evidence_broken", `The log is damaged, and not just out of date. ${advice}`);
    }
    const leaf: RestoreLeaf = {
      type: "restore",
      restore: Math.max(log.head?.restore ?? 0, ...log.saved.map(({ restore }) => restore)) + 1,
      at: ctx.now().toISOString(),
      abandoned: log.saved.map(({ origin, size, root }) => ({ origin, size, root })),
      dropped: log.size - sound,
    };
    await tx.rows(sql`set local intentlog.retention = 'on'`);
    await tx.rows(sql`delete from log_leaves where position >= ${sound}`);
    await signLeaves(ctx, tx, await frontierAt(tx, sound), leaf.restore, [leaf]);
    await tx.rows(sql`insert into log_backlog select id, now() from chains where ${isDamaged} on conflict do nothing`);
    await tx.rows(sql`update runs set integrity = 'unchecked', failures = '[]' where integrity = 'broken'`);
    const details = { restore: leaf.restore, leaves: sound, dropped: leaf.dropped };
    await auditEveryProject(ctx, tx, actor, { action: "store.restored", details, note: reason });
    return leaf;
  });
}

/** Records a restore that was made by other means, and lets the log go on from there. */
export async function restoreLog(ctx: Context, actor: Actor, input: unknown): Promise<RestoreLeaf> {
  await fetchSavedNotes(ctx);
  const leaf = await recordRestore(ctx, actor, input);
  await bringLogUpToDate(ctx);
  return leaf;
}
