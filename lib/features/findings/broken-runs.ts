import { and, eq, sql } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import { brokenEvidence } from "@/lib/core/findings/run-standing";
import { selectRuns } from "@/lib/features/runs/find-run";
import type { Context } from "@/lib/server/context";
import { clear, raise, whileRunsHeld } from "./store-findings";

const RUNS_AT_ONCE = 50;

/**
 * Makes `evidence_broken` agree with each run's last integrity check, and says whether more runs are waiting.
 * It reads no record and no state, so it works however badly a run is damaged.
 */
export async function followIntegrity(ctx: Context, only?: number): Promise<boolean> {
  const broken = sql`select chain from runs where integrity = 'broken'`;
  const raised = sql`select chain from findings where kind = 'evidence_broken' and cleared_at is null`;
  // A run that is waiting to be checked again has not been shown to be mended.
  const mended = sql`${raised} and (select integrity from runs where chain = findings.chain) in ('verified', 'intact')`;
  const differs = sql`${runs.chain} = any(array((${broken} except ${raised}) union all (${mended})))`;
  const found = await selectRuns(ctx.db, and(differs, only === undefined ? undefined : eq(runs.chain, only)), {
    limit: RUNS_AT_ONCE,
  });
  for (const { chain, row } of found) {
    await whileRunsHeld(ctx, [chain], (tx) =>
      row.integrity === "broken"
        ? raise(ctx, tx, chain, [brokenEvidence(row.failures)])
        : clear(ctx, tx, [chain], ["evidence_broken"]),
    );
  }
  return found.length === RUNS_AT_ONCE;
}
