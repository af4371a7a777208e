import { type Placeholder, type SQL, sql } from "drizzle-orm";
import { type PgDatabase, PgDialect, type PgQueryResultHKT } from "drizzle-orm/pg-core";

export type Orm = PgDatabase<PgQueryResultHKT>;

export const ORM_OPTIONS = { casing: "snake_case" } as const;

/** The pool or one transaction, the same on both databases. Inside a transaction, use only its own handle. */
export interface Db {
  orm: Orm;
  /** Raw SQL. Times come back as text and 64-bit integers as numbers. `prepared` suits a hot, fixed statement. */
  rows<Row>(query: SQL, options?: { prepared: boolean }): Promise<Row[]>;
  transaction<Result>(work: (tx: Db) => Promise<Result>): Promise<Result>;
}

export interface Database extends Db {
  kind: "embedded" | "server";
  /** Resolves if a server answers. The embedded database cannot go away. */
  ping?(): Promise<void>;
  close(): Promise<void>;
}

export const dialect = new PgDialect(ORM_OPTIONS);

export function handleOf(orm: Orm): Db {
  return {
    orm,
    async rows<Row>(query: SQL, options?: { prepared: boolean }): Promise<Row[]> {
      const name = options?.prepared ? "prepared" : undefined;
      const statement = orm._.session.prepareQuery(dialect.sqlToQuery(query), undefined, name, false);
      return (await statement.execute()) as Row[];
    },
    transaction: (work) => orm.transaction((tx) => work(handleOf(tx))),
  };
}

/** A placeholder is to be filled with the JSON text. */
const asJson = (value: readonly unknown[] | Placeholder): string | Placeholder =>
  Array.isArray(value) ? JSON.stringify(value) : (value as Placeholder);

/** Many rows as one parameter: `rowSet(rows, "id bigint, name text")` reads as a table named `r`. */
export function rowSet(rows: readonly object[] | Placeholder, columns: string): SQL {
  return sql`json_to_recordset(${asJson(rows)}::text::json) as r(${sql.raw(columns)})`;
}

/** A list as one array parameter, for `= any(...)`. Give digests as `\x` and hex, with the type `bytea`. */
export function arrayOf(
  values: readonly (string | number)[] | Placeholder,
  type: "text" | "int" | "bigint" | "bytea",
): SQL {
  const elements = sql`select json_array_elements_text(${asJson(values)}::text::json)`;
  return sql`array(${elements})::${sql.raw(type)}[]`;
}

export const idsOf = (rows: readonly { id: number }[]): SQL =>
  arrayOf(
    rows.map(({ id }) => id),
    "bigint",
  );

/** Holds a named lock until the transaction ends, across every server on this database. */
export async function lockUntilCommit(tx: Db, name: string): Promise<void> {
  await tx.rows(sql`select pg_advisory_xact_lock(hashtextextended(${`intentlog:${name}`}, 0))`);
}
