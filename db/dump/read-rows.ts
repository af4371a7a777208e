import { type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { type Table, tablesOf } from "./catalog";

const BATCH_BYTES = 1024 * 1024;

/** A value's text must mean the same on any server, and no limit meant for requests may cut the work short. */
const SETTINGS = [
  "datestyle = ISO",
  "intervalstyle = postgres",
  "bytea_output = hex",
  "extra_float_digits = 3",
  "statement_timeout = 0",
  "idle_in_transaction_session_timeout = 0",
];

export async function prepareLongTransaction(tx: Db): Promise<void> {
  for (const setting of SETTINGS) await tx.rows(sql`set local ${sql.raw(setting)}`);
}

/** Makes the rest of a new transaction see one moment, and keeps migrations off the tables until it ends. */
export async function freeze(tx: Db): Promise<Table[]> {
  await tx.rows(sql`set transaction isolation level repeatable read`);
  await prepareLongTransaction(tx);
  const tables = await tablesOf(tx);
  for (const { name } of tables) await tx.rows(sql`lock table ${sql.identifier(name)} in access share mode`);
  return tables;
}

/**
 * Reads a query of `(item text, weight)`, cut into batches by weight: a count would not do, as one row may hold
 * megabytes. COPY would not either, as the embedded database hands over each answer whole.
 */
export async function* inBatches(tx: Db, query: SQL): AsyncGenerator<string[]> {
  await tx.rows(sql`create or replace function pg_temp.next_batch(source refcursor, room bigint) returns setof text
    language plpgsql as $$ declare item text; weight bigint; begin
      while room > 0 loop
        fetch source into item, weight;
        exit when not found;
        return next item;
        room := room - weight;
      end loop;
    end $$`);
  await tx.rows(sql`declare batches no scroll cursor for ${query}`);
  for (;;) {
    const [row] = await tx.rows<{ items: string[] | null }>(
      sql`select json_agg(item) as items from pg_temp.next_batch('batches', ${BATCH_BYTES}::bigint) item`,
    );
    if (!row?.items) break;
    yield row.items;
  }
  await tx.rows(sql`close batches`);
}

/** Each row as Postgres's own text for it, which is exact for every type and stays the same across versions. */
export function rowsOf(tx: Db, { name }: Table): AsyncGenerator<string[]> {
  const texts = sql`select row(stored.*)::text as item from only ${sql.identifier(name)} stored offset 0`;
  return inBatches(tx, sql`select item, octet_length(item) from (${texts}) texts`);
}
