import { eq, inArray, sql } from "drizzle-orm";
import { type Db, lockUntilCommit } from "@/db/database";
import { governanceClocks } from "@/db/schema/governance";
import type { Context } from "@/lib/server/context";
import { newId } from "@/lib/server/crypto";

/**
 * Takes the project's governance lock until the transaction ends, and gives the moment at which the caller acts.
 * Moments always rise, even between servers whose clocks differ by some minutes, so a hold cannot be dated before a
 * sweep that it followed. Take it before locking any run or the audit chain.
 */
export async function lockGovernance(ctx: Context, tx: Db, project: string): Promise<Date> {
  const last = governanceClocks.moment;
  const moment = sql`case when ${last} between excluded.moment and excluded.moment + interval '5 minutes'
    then ${last} + interval '1 ms' else excluded.moment end`;
  const [clock] = await tx.orm
    .insert(governanceClocks)
    .values({ project, moment: ctx.now() })
    .onConflictDoUpdate({ target: governanceClocks.project, set: { moment } })
    .returning();
  return clock?.moment as Date;
}

/**
 * Waits for the project's appends that are being stored, on every server, and makes those that are decided but not yet
 * stored fail and be decided again. The caller holds the governance lock, and must lock no run in this transaction.
 */
export async function fenceAppends(tx: Db, project: string): Promise<void> {
  await lockUntilCommit(tx, `intake:${project}`);
  await tx.orm.update(governanceClocks).set({ intakeRevision: newId() }).where(eq(governanceClocks.project, project));
}

/** By project. A revision changes with each policy, erasure and release: all that can end content before its time. */
export async function rulesRevisions(db: Db, projects: string[]): Promise<Map<string, string>> {
  const clocks = await db.orm.select().from(governanceClocks).where(inArray(governanceClocks.project, projects));
  return new Map(clocks.map(({ project, intakeRevision }) => [project, intakeRevision]));
}
