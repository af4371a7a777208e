import { eq, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { erasures } from "@/db/schema/governance";
import { CONTENT_CLASSES } from "@/lib/core/content/fields";
import { RUNS_LISTED } from "@/lib/core/governance/certificate";
import { type HoldingRow, STORED_SIZE } from "@/lib/features/content/holdings";
import { digestArray, hasDigest } from "@/lib/features/retention/scopes";

/** The refs of runs that hold bytes with one of the `digests`, leaving out `except`. One past the limit shows that there are more. */
export async function copiesOf(db: Db, project: string, digests: SQL, except: SQL): Promise<string[]> {
  // A run may hold a digest once in each class.
  const rows = await db.rows<{ ref: string }>(sql`
    select distinct ref from (${digests}) wanted (digest), lateral (
      select chain from contents where ${hasDigest(sql`wanted.digest`)} and ${STORED_SIZE} is not null
        and chain not in (${except}) and (select project from runs where runs.chain = contents.chain) = ${project}
      limit ${(RUNS_LISTED + 1) * CONTENT_CLASSES.length}
    ) copy join chains on chains.id = copy.chain limit ${RUNS_LISTED + 1}`);
  return rows.map(({ ref }) => ref).sort();
}

/** Kept batch by batch, because erasing a run's records takes its digests too. */
export async function noteCopies(
  tx: Db,
  { id, project, copies }: typeof erasures.$inferSelect,
  wiped: readonly HoldingRow[],
): Promise<void> {
  if (wiped.length === 0 || copies.length > RUNS_LISTED) return;
  const digests = sql`select unnest(${digestArray(wiped.map(({ digest }) => digest))})`;
  const found = await copiesOf(tx, project, digests, sql`select chain from erasure_runs where erasure = ${id}`);
  if (found.length === 0) return;
  await tx.orm
    .update(erasures)
    .set({ copies: [...new Set([...copies, ...found])] })
    .where(eq(erasures.id, id));
}
