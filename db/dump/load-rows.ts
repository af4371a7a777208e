import { sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import type { Sequence, Table } from "./catalog";

/** Runs `load` on emptied tables, with no triggers and in any order. Foreign keys are checked once, at the end. */
export async function refill(tx: Db, tables: readonly Table[], load: () => Promise<void>): Promise<void> {
  const run = async (statements: string[]): Promise<void> => {
    for (const statement of statements) await tx.rows(sql.raw(statement));
  };
  const keys = await tx.rows<{ drop: string; add: string }>(sql`
    select format('alter table %s drop constraint %I', conrelid::regclass, conname) as drop,
      format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as add
    from pg_constraint where contype = 'f' and connamespace = current_schema()::regnamespace`);
  const names = tables.map(({ name }) => sql.identifier(name));

  await run(keys.map(({ drop }) => drop));
  for (const name of names) {
    await tx.rows(sql`alter table ${name} disable trigger user`);
    await tx.rows(sql`delete from ${name}`);
  }
  await load();
  await run(keys.map(({ add }) => add));
  for (const name of names) {
    await tx.rows(sql`alter table ${name} enable trigger user`);
    await tx.rows(sql`analyze ${name}`);
  }
}

export async function insertRows(tx: Db, table: Table, rows: readonly string[]): Promise<void> {
  const name = sql.identifier(table.name);
  const columns = table.columns.map((column) => sql.identifier(column));
  const values = columns.map((column) => sql`(loaded).${column}`);
  await tx.rows(sql`insert into ${name} (${sql.join(columns, sql`, `)}) overriding system value
    select ${sql.join(values, sql`, `)} from (select item::${name} as loaded
      from json_array_elements_text(${JSON.stringify(rows)}::text::json) item offset 0) parsed`);
}

export async function setSequences(tx: Db, sequences: readonly Sequence[]): Promise<void> {
  for (const { name, value } of sequences) {
    await tx.rows(sql`select setval(quote_ident(${name}::text)::regclass, ${value}::text::bigint)`);
  }
}
