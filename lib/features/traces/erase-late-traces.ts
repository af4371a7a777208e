import { type SQL, sql } from "drizzle-orm";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { lockGovernance } from "@/lib/features/retention/clock";
import { isHeldChain } from "@/lib/features/retention/scopes";
import type { Job } from "@/lib/server/jobs";

/** Selects `project, erasure, chain`: runs that a late span put into an erasure's scope, and that it has not seen. */
const LATECOMERS: SQL = sql`
  select project, erasures.id as erasure, chain from erasures join run_facets facet using (project, kind, value)
  where kind in ('task', 'subject')
    and exists (select from records where chain = facet.chain and type = 'run.described' and step is null)
    and not exists (select from erasure_runs where erasure = erasures.id and chain = facet.chain)`;

/**
 * A span may name a run's task or subject after others have stored content. An earlier erasure of that task or
 * subject makes the content unreadable at once. This reopens the erasure, so that the bytes go too.
 */
export const eraseLateTraces: Job = {
  name: "erase-late-traces",
  everyMs: 60_000,
  async run(ctx) {
    const [found] = await ctx.db.rows<{ project: string }>(sql`${LATECOMERS} limit 1`);
    if (!found) return false;
    const { project } = found;
    await ledgerTransaction(ctx, async (tx) => {
      await lockGovernance(ctx, tx, project);
      await tx.rows(sql`with added as (
          insert into erasure_runs (erasure, chain, status)
          select erasure, chain, case when ${isHeldChain(project, sql`late.chain`)} then 'held' else 'pending' end
          from (${LATECOMERS}) late where project = ${project} returning erasure
        ) update erasures set status = 'pending' where id in (select erasure from added)`);
    });
    return true;
  },
};
