import { and, eq, lt, sql } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import { SILENCE_MS } from "@/lib/core/run/outcome";
import { submitEvents } from "@/lib/features/ingest/submit-events";
import { selectRuns } from "@/lib/features/runs/find-run";
import { sealOf } from "@/lib/importers/otlp/trace-events";
import { serverActor } from "@/lib/server/actor";
import type { Job } from "@/lib/server/jobs";

const RUNS_AT_ONCE = 100;

/** A trace's root span may never come, or may belong to a service that exports elsewhere. */
export const sealQuietTraces: Job = {
  name: "seal-quiet-traces",
  everyMs: 60_000,
  async run(ctx) {
    const isQuiet = and(
      // No open run is verified, and an index holds just the runs that are not.
      sql`${runs.integrity} <> 'verified' and ${runs.integrity} <> 'broken'`,
      eq(runs.outcome, "not_recorded"),
      lt(runs.lastHeardAt, new Date(ctx.now().getTime() - SILENCE_MS)),
      sql`${runs.state} @> '{"source": "otlp", "sealed": false}'`,
    );
    const quiet = await selectRuns(ctx.db, isQuiet, { limit: RUNS_AT_ONCE });
    const decisions = await Promise.all(
      quiet.map(({ chain, state }) => submitEvents(ctx, serverActor(chain.project), [sealOf(state.runId)], "otlp")),
    );
    return decisions.flat().filter(({ draft }) => draft.added.length > 0).length === RUNS_AT_ONCE;
  },
};
