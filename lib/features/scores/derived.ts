import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import { type Db, rowSet } from "@/db/database";
import { scores } from "@/db/schema/scores";
import { RUN_SCORED, scoreRequest } from "@/lib/core/scores/score";
import { entriesOf } from "@/lib/features/audit/read-entries";
import { auditRef } from "@/lib/features/audit/record-audit";
import { RECORDS_AT_ONCE } from "@/lib/features/ledger/read-records";
import type { Derived } from "@/lib/server/derived";

const { name, value } = scoreRequest.shape;
const indexed = z.object({ name, value, grader: name });

async function indexAgain(tx: Db, project: string): Promise<void> {
  // Holds off new scores and removals, but no reader.
  await tx.rows(sql`lock table scores in exclusive mode`);
  await tx.orm.delete(scores).where(eq(scores.project, project));
  for await (const batch of entriesOf(tx, { project, action: RUN_SCORED, upTo: 2 ** 31 - 1 }, RECORDS_AT_ONCE)) {
    const rows = batch.flatMap(({ position, event }) => {
      const { data } = indexed.safeParse(event.details);
      return data ? { ...data, position, ref: event.target } : [];
    });
    await tx.rows(sql`
      insert into scores (project, position, chain, name, grader, value)
      select ${project}, position, chain, name, grader, value
      from ${rowSet(rows, "position int, ref text, name text, grader text, value float8")}
      join runs on chain = (select id from chains where ref = r.ref) on conflict do nothing`);
  }
}

export const derivedScores: Derived = {
  name: "scores",

  /** The rows hold no content. A comment is a note in the audit chain, and is erased there. */
  async purge(_ctx, tx, chain, gone) {
    if (gone === "records") await tx.orm.delete(scores).where(eq(scores.chain, chain));
  },

  async finishRebuild({ db }, skipped) {
    for (const { id } of await db.rows<{ id: string }>(sql`select id from projects`)) {
      if (!skipped.has(auditRef(id))) await db.transaction((tx) => indexAgain(tx, id));
    }
  },
};
