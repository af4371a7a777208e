import { and, eq, gte, inArray, lte, sql } from "drizzle-orm";
import { type Db, rowSet } from "@/db/database";
import { runs } from "@/db/schema/runs";
import { DAY_MS, type RetentionPolicy, windowsOf } from "@/lib/core/retention";
import { RUNS_AT_ONCE } from "@/lib/features/content/wipe";
import { type Run, selectRuns } from "@/lib/features/runs/find-run";

/** When a run next needs a look, given that it still has this many records and that the policy is unchanged. */
export interface Appointment {
  chain: number;
  dueMs: number;
  records: number;
  policyVersion: number;
}

/** Most runs are waiting for their appointment, and one query passes over no more of them than this. */
export const RUNS_LOOKED_AT = 2_000;

/**
 * The next runs, from a chain id on, in which something may have expired. Appending keeps no schedule, and stays fast.
 * If there are none among those looked at, `beyond` is where to look next, or null at the end.
 */
export async function dueRuns(
  db: Db,
  project: string,
  history: RetentionPolicy[],
  from: number,
  now: Date,
): Promise<{ due: Run[]; beyond: number | null }> {
  const shortestMs = Math.min(...history.flatMap(windowsOf)) * DAY_MS;
  const isOldEnough = lte(runs.startedAt, new Date(now.getTime() - shortestMs));
  const isResting = sql<boolean>`coalesce((select true from sweep_schedule planned where planned.chain = looked.chain
    and due_at > ${now.toISOString()}::text::timestamptz and policy_version = ${history.at(-1)?.version}
    and planned.records = (select records from chains where id = looked.chain)), false)`;
  const [{ chains, looked, last }] = (await db.rows(sql`
    with looked as materialized (
      select chain from runs where ${and(eq(runs.project, project), gte(runs.chain, from), isOldEnough)}
      order by chain limit ${RUNS_LOOKED_AT})
    select count(*)::int as looked, max(chain) as last, to_json(array(
      select chain from looked where not ${isResting} order by chain limit ${RUNS_AT_ONCE})) as chains
    from looked`)) as [{ chains: number[]; looked: number; last: number }];
  const due =
    chains.length > 0 ? await selectRuns(db, inArray(runs.chain, chains), { orderBy: [sql`runs.chain`] }) : [];
  // A run may have been removed between the two queries.
  const beyond = chains.length > 0 ? Math.max(...chains) + 1 : looked === RUNS_LOOKED_AT ? last + 1 : null;
  return { due, beyond };
}

export async function schedule(tx: Db, appointments: readonly Appointment[]): Promise<void> {
  if (appointments.length === 0) return;
  await tx.rows(sql`insert into sweep_schedule (chain, due_at, records, policy_version)
    select chain, to_timestamp("dueMs" / 1000.0), records, "policyVersion"
    from ${rowSet(appointments, 'chain bigint, "dueMs" bigint, records int, "policyVersion" int')}
    on conflict (chain) do update
    set due_at = excluded.due_at, records = excluded.records, policy_version = excluded.policy_version`);
}
