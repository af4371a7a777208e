import { sql } from "drizzle-orm";
import { arrayOf, type Db } from "@/db/database";

/** The id of each run, by ref. A run whose records are gone has none. */
export async function runIds(db: Db, project: string, refs: string[]): Promise<Map<string, string>> {
  const rows = await db.rows<{ ref: string; id: string }>(sql`select ref, state ->> 'runId' as id
    from chains join runs on chain = chains.id where runs.project = ${project} and ref = any(${arrayOf(refs, "text")})`);
  return new Map(rows.map(({ ref, id }) => [ref, id]));
}
