import { and, eq, gt, lte, type SQL, sql } from "drizzle-orm";
import { arrayOf, type Db } from "@/db/database";
import { records } from "@/db/schema/ledger";
import type { RecordOf } from "@/lib/core/ledger/record";
import { readRecords } from "@/lib/features/ledger/read-records";
import { auditRef } from "./record-audit";

export type AuditRecord = RecordOf<"audit">;

const inAuditChain = (project: string): SQL =>
  eq(records.chain, sql`(select id from chains where ref = ${auditRef(project)})`);

export const auditLength = (project: string): SQL<number> =>
  sql`coalesce((select records from chains where ref = ${auditRef(project)}), 0)`;

export async function entriesAt(db: Db, project: string, positions: number[]): Promise<Map<number, AuditRecord>> {
  if (positions.length === 0) return new Map();
  const among = sql`${records.position} = any(${arrayOf(positions, "int")})`;
  const found = await readRecords(db, and(inAuditChain(project), among));
  return new Map(found.map((record) => [record.position, record as AuditRecord]));
}

/** The entries of one action up to a position, in order and in batches. */
export async function* entriesOf(
  db: Db,
  { project, action, upTo }: { project: string; action: string; upTo: number },
  limit: number,
): AsyncGenerator<AuditRecord[]> {
  const isAction = sql`starts_with(rest, ${`{"action":"${action}",`})`;
  for (let after = 0; ; ) {
    const where = and(inAuditChain(project), gt(records.position, after), lte(records.position, upTo), isAction);
    const batch = (await readRecords(db, where, { limit })) as AuditRecord[];
    if (batch.length > 0) yield batch;
    if (batch.length < limit) return;
    after = batch.at(-1)?.position as number;
  }
}
