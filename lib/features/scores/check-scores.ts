import { sql } from "drizzle-orm";
import { type Db, rowSet } from "@/db/database";
import { canonicalJson } from "@/lib/core/json/canonical";
import { RUN_SCORED } from "@/lib/core/scores/score";
import { type AuditRecord, auditLength, entriesOf } from "@/lib/features/audit/read-entries";
import { RECORDS_AT_ONCE } from "@/lib/features/ledger/read-records";

interface Found {
  isKept: boolean;
  stored: [ref: string, name: string, grader: string, value: number] | null;
}

/** Whether the rows after position `after`, up to the last of the entries, are those entries. A removed run has none. */
async function batchMatches(db: Db, project: string, after: number, batch: readonly AuditRecord[]): Promise<boolean> {
  const wanted = batch.map(({ position, event }) => ({ position, ref: encodeURIComponent(String(event.target)) }));
  const upTo = batch.at(-1)?.position;
  // In one statement, so that a removal beside the check cannot look like damage.
  const found = await db.rows<Found>(sql`
    select exists (select from runs where chain = (select id from chains where ref = r.ref)) as "isKept",
      case when s.position is not null then json_build_array((select ref from chains where id = chain), name, grader, value) end as stored
    from ${rowSet(wanted, "position int, ref text")} full join (
      select * from scores where project = ${project} and position > ${after} and position <= ${upTo}) s using (position)
    order by position`);
  return (
    found.length === batch.length &&
    batch.every(({ event: { target, details } }, index) => {
      const { isKept, stored } = found[index] as Found;
      const recorded = [target, details?.name, details?.grader, details?.value].map((part) => part ?? null);
      return canonicalJson(stored) === canonicalJson(isKept ? recorded : null);
    })
  );
}

/** Whether the stored scores are exactly those that the audit chain holds for the runs that are kept. */
export async function scoresMatchAudit(db: Db, project: string): Promise<boolean> {
  const [snapshot] = await db.rows<{ first: number | null; last: number | null; upTo: number }>(
    sql`select min(position) as first, max(position) as last, ${auditLength(project)} as "upTo" from scores where project = ${project}`,
  );
  const { first, last, upTo = 0 } = snapshot ?? {};
  let after = 0;
  for await (const batch of entriesOf(db, { project, action: RUN_SCORED, upTo }, RECORDS_AT_ONCE)) {
    if (!(await batchMatches(db, project, after, batch))) return false;
    after = batch.at(-1)?.position as number;
  }
  return (first ?? 1) >= 1 && (last ?? 0) <= after;
}
