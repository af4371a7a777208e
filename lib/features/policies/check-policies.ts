import { and, eq, inArray, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { policyVersions } from "@/db/schema/policies";
import { auditLength, entriesOf } from "@/lib/features/audit/read-entries";
import { isAsRegistered, POLICY_REGISTERED } from "./registration";

const VERSIONS_AT_ONCE = 20;

/** Whether the stored versions are exactly those that the audit chain registered. */
export async function policiesMatchAudit(db: Db, project: string): Promise<boolean> {
  // In one statement, so that a registration beside the check cannot look like damage.
  const [snapshot] = await db.rows<{ stored: number; upTo: number }>(
    sql`select count(*)::int as stored, ${auditLength(project)} as "upTo" from policy_versions where project = ${project}`,
  );
  const { stored = 0, upTo = 0 } = snapshot ?? {};
  let registered = 0;
  for await (const batch of entriesOf(db, { project, action: POLICY_REGISTERED, upTo }, VERSIONS_AT_ONCE)) {
    const positions = batch.map(({ position }) => position);
    const where = and(eq(policyVersions.project, project), inArray(policyVersions.position, positions));
    const rows = await db.orm.select().from(policyVersions).where(where);
    if (!batch.every((entry) => rows.some((row) => row.position === entry.position && isAsRegistered(row, entry)))) {
      return false;
    }
    registered += batch.length;
  }
  return registered === stored;
}
