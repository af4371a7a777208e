import { eq, min, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { runs } from "@/db/schema/runs";
import { type Activity, type Overview, RANGE_NAMES, RANGES, rangeStart } from "@/lib/core/run/activity";
import type { Integrity, Outcome } from "@/lib/core/run/outcome";
import { validate } from "@/lib/core/validate";
import { outcomeColumn, runFilter } from "@/lib/features/runs/list-runs";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { fromReplica } from "@/lib/server/replica";

const overviewQuery = z.object({ range: z.enum(RANGE_NAMES).optional() });

const BUDGET = { ms: 2_000, runsAtOnce: 20_000 };

type Period = Pick<Activity, "from" | "to">;

const COUNTS = ["runs", "steps", "denials", "errors"] as const;

type Group = Record<(typeof COUNTS)[number], number> & {
  bucket: number;
  firstMs: number;
  outcome: Outcome;
  integrity: Integrity;
};

function noActivity(fromMs: number, lengthMs: number): Activity {
  const [from, to] = [new Date(fromMs).toISOString(), new Date(fromMs + lengthMs).toISOString()];
  return { from, to, runs: 0, steps: 0, denials: 0, errors: 0, outcomes: {}, integrity: {} };
}

function add(activity: Activity, group: Group): void {
  for (const count of COUNTS) activity[count] += group[count];
  activity.outcomes[group.outcome] = (activity.outcomes[group.outcome] ?? 0) + group.runs;
  activity.integrity[group.integrity] = (activity.integrity[group.integrity] ?? 0) + group.runs;
}

/** Null for a project with no runs. Without a range, it takes the shortest that shows every run, or else 30 days. */
export async function getOverview(
  ctx: Context,
  actor: Actor,
  input: unknown,
  budget = BUDGET,
): Promise<Overview | null> {
  authorise(actor, "runs.read");
  const query = validate(overviewQuery, input);
  const [first] = await fromReplica(ctx, (db) =>
    db.orm
      .select({ at: min(runs.startedAt) })
      .from(runs)
      .where(eq(runs.project, actor.project)),
  );
  const firstMs = first?.at?.getTime();
  if (firstMs === undefined) return null;

  const now = ctx.now();
  const range = query.range ?? RANGE_NAMES.find((name) => rangeStart(name, now.getTime()) <= firstMs) ?? "30d";
  const { bucketMs, buckets: length } = RANGES[range];
  const startMs = rangeStart(range, now.getTime());
  const total = noActivity(startMs, length * bucketMs);
  const buckets = Array.from({ length }, (_, index) => noActivity(startMs + index * bucketMs, bucketMs));

  // The filter is the Runs list's own, so that a bar and the list behind it cannot disagree.
  const newestIn = (period: Period): SQL => sql`
    select floor((date_part('epoch', started_at) - ${startMs / 1000}::float8) / ${bucketMs / 1000}::float8)::int as bucket,
      outcome, integrity, (extract(epoch from min(started_at)) * 1000)::bigint as "firstMs",
      count(*) as runs, sum(steps) as steps, sum(denials) as denials, sum(errors) as errors
    from (select started_at, ${outcomeColumn(now)} as outcome, integrity, steps, denials, errors
      from runs where ${runFilter(actor.project, period, now)}
      order by started_at desc fetch first (${budget.runsAtOnce}::bigint) rows with ties) newest
    group by 1, 2, 3`;
  const endMs = performance.now() + budget.ms;
  let to = total.to;
  do {
    const groups = await fromReplica(ctx, (db) => db.rows<Group>(newestIn({ from: total.from, to })));
    const runsBefore = total.runs;
    for (const group of groups) {
      add(total, group);
      add(buckets[group.bucket] as Activity, group);
    }
    const isLast = total.runs - runsBefore < budget.runsAtOnce;
    to = isLast ? total.from : new Date(Math.min(...groups.map((group) => group.firstMs))).toISOString();
  } while (to > total.from && performance.now() < endMs);
  return { range, total: { ...total, from: to }, buckets, complete: to === total.from };
}
