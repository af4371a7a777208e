import { sql } from "drizzle-orm";
import type { Job } from "./jobs";

/** The embedded database has no autovacuum. This does its work, one table at a time, by the same rule of thumb. */
export const tendEmbeddedDatabase: Job = {
  name: "tend-embedded-database",
  isBulk: true,
  everyMs: 20_000,
  async run({ db }) {
    if (db.kind !== "embedded") return false;
    await db.rows(sql`select pg_stat_force_next_flush()`);
    const [table] = await db.rows<{ name: string; bloated: boolean }>(sql`
      select relname as name, bloated
      from pg_stat_user_tables, lateral (select n_dead_tup > 1000 + n_live_tup / 5 as bloated) vacuum
      where bloated or n_mod_since_analyze > 1000 + n_live_tup / 2 limit 1`);
    if (!table) return false;
    await db.rows(sql`${table.bloated ? sql`vacuum` : sql`analyze`} ${sql.identifier(table.name)}`);
    return true;
  },
};
