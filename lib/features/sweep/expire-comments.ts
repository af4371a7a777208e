import { sql } from "drizzle-orm";
import { RUN_SCORED } from "@/lib/core/scores/score";
import { notedEntries, wipeNotes } from "@/lib/features/audit/wipe-notes";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { lockGovernance } from "@/lib/features/retention/clock";
import { BY_RETENTION } from "@/lib/features/retention/decisions";
import type { Context } from "@/lib/server/context";

/**
 * A score's comment may quote its run, so it goes when the run's records have. The same words, given for anything that
 * is still there, stay. This reads the whole audit chain, so it looks only if runs have expired since it last did.
 */
export async function expireComments(ctx: Context, project: string): Promise<void> {
  const lookedAfter = ctx.shared("comments-expired", () => new Map<string, number>());
  const [sweep] = await ctx.db.rows<{ position: number }>(
    sql`select position from sweeps where project = ${project} and removed_runs > 0 order by position desc limit 1`,
  );
  if (!sweep || lookedAfter.get(project) === sweep.position) return;

  const orphaned = sql`digest in (select digest from (${notedEntries(project)}) noted
      left join chains on ref = target left join tombstones on chain = chains.id
    group by digest having every(action = ${RUN_SCORED} and chain is not null))`;
  for (let more = true; more; ) {
    more = await ledgerTransaction(ctx, async (tx) => {
      await lockGovernance(ctx, tx, project);
      return wipeNotes(ctx, tx, project, BY_RETENTION, orphaned);
    });
  }
  lookedAfter.set(project, sweep.position);
}
