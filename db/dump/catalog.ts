import { sql } from "drizzle-orm";
import type { Db } from "@/db/database";

export interface Table {
  name: string;
  /** Those that can be written to. */
  columns: string[];
}

export interface Sequence {
  name: string;
  value: string;
}

/** Asked of the database, so that a table which a migration adds is never left out. */
export function tablesOf(db: Db): Promise<Table[]> {
  return db.rows(sql`select relname::text as name, to_json(array(select attname from pg_attribute
      where attrelid = pg_class.oid and attnum > 0 and not attisdropped and attgenerated = '' order by attnum)) as columns
    from pg_class where relkind = 'r' and relnamespace = current_schema()::regnamespace order by relname`);
}

export function sequencesOf(db: Db): Promise<Sequence[]> {
  return db.rows(sql`select sequencename::text as name, last_value::text as value
    from pg_sequences where schemaname = current_schema() and last_value is not null`);
}
