import { and, eq, lt, or, sql } from "drizzle-orm";
import { chains } from "@/db/schema/ledger";
import { runs } from "@/db/schema/runs";
import { selectRuns } from "@/lib/features/runs/find-run";
import type { Job } from "@/lib/server/jobs";
import { batchesOf, CHAINS_AT_ONCE } from "./chain-batches";
import { checkChains } from "./check-run";

/** An open run is checked once it pauses. Checking after each append would cost the square of its length. */
const PAUSE_MS = 5_000;

/** Gives lists an integrity result for runs that nobody has opened. */
export const checkNewRecords: Job = {
  name: "check-new-records",
  isBulk: true,
  everyMs: 1_000,
  async run(ctx) {
    const now = ctx.now();
    const settled = or(
      sql`(${runs.state} ->> 'sealed')::boolean`,
      lt(runs.lastHeardAt, new Date(now.getTime() - PAUSE_MS)),
    );
    // A long run that pauses often waits a hundredth of a second for each of its records.
    const rested = sql`(${runs.checkedAt} is null
      or ${runs.checkedAt} + ${chains.records} * interval '10 ms' <= ${now.toISOString()}::text::timestamptz)`;
    const due = await selectRuns(ctx.db, and(eq(runs.integrity, "unchecked"), settled, rested), {
      limit: CHAINS_AT_ONCE,
    });
    const [batch] = batchesOf(due.map(({ chain }) => chain));
    if (!batch) return false;
    const { log } = await checkChains(ctx, batch);
    return !log.failure && (batch.length < due.length || due.length === CHAINS_AT_ONCE);
  },
};
