import { sql } from "drizzle-orm";
import { projects } from "@/db/schema/projects";
import { auditRef } from "@/lib/features/audit/record-audit";
import type { Context } from "@/lib/server/context";
import { followIntegrity } from "./broken-runs";
import { scanAfresh } from "./scan-jobs";

const RUNS_AT_ONCE = 500;

/** Sets each finding's decision, assignee and history to what the project's audit chain says. */
async function restoreHandling(ctx: Context, project: string): Promise<void> {
  await ctx.db.rows(sql`
    with act as materialized (
      select position, rest::jsonb ->> 'action' as action, rest::jsonb -> 'details' as details from records
      where chain = (select id from chains where ref = ${auditRef(project)}) and rest like '{"action":"finding.%'
    ), handled as (
      select details ->> 'finding' as id, jsonb_agg(position order by position) as history,
        (array_agg(substring(action from 9) order by position desc) filter (where action <> 'finding.assigned'))[1] as decided,
        (array_agg(details ->> 'assignee' order by position desc) filter (where action = 'finding.assigned'))[1] as assignee
      from act group by 1
    ), due as (
      select id, stored.history as seen, coalesce(handled.history, '[]') as history, handled.assignee,
        -- One that was resolved, cleared and came back is open with no record of that.
        case when decided is null or decided = 'reopened'
          or decided = 'resolved' and decision = 'open' and stored.history = handled.history then 'open' else decided end as decision
      from findings stored left join handled using (id) where project = ${project}
    )
    update findings set decision = due.decision, assignee = due.assignee, history = due.history from due
    where findings.id = due.id and findings.history = due.seen
      and (findings.decision, findings.assignee, findings.history) is distinct from (due.decision, due.assignee, due.history)`);
}

/** Leaves only the findings that the records bear out, handled as the audit chain says. Broken chains prove nothing. */
export async function rebuildFindings(ctx: Context, skipped: ReadonlySet<string>): Promise<void> {
  await ctx.db.rows(sql`delete from findings where not exists (select from runs where runs.chain = findings.chain)`);
  while (await followIntegrity(ctx));
  for (let after: number | undefined = 0; after !== undefined; ) {
    const next: { id: number; ref: string }[] = await ctx.db.rows(sql`
      select id, ref from chains join runs on chain = id where id > ${after} order by id limit ${RUNS_AT_ONCE}`);
    await scanAfresh(
      ctx,
      next.flatMap(({ id, ref }) => (skipped.has(ref) ? [] : id)),
    );
    after = next.at(-1)?.id;
  }
  for (const { id } of await ctx.db.orm.select().from(projects)) {
    if (!skipped.has(auditRef(id))) await restoreHandling(ctx, id);
  }
}
