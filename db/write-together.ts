import { type Query, type SQL, sql } from "drizzle-orm";
import { type Db, dialect } from "./database";

/** SQL whose text never changes, with the values of its placeholders. */
export interface Filled {
  name: string;
  text: SQL;
  values: Record<string, unknown>;
}

/** Call it once, at the top of a module. Its name, and those of its placeholders, must be its own. */
export const fixedSql =
  (name: string, text: SQL) =>
  (values: Filled["values"]): Filled => ({ name, text, values });

/** Putting a statement together costs more than deciding a small append does. */
const compiled = new Map<string, Query>();

function compile(writes: readonly Filled[], conditions: readonly Filled[]): Query {
  const parts = writes.map(({ name, text }) => sql`${sql.identifier(name)} as (${text} returning 1)`);
  const counts = writes.map(({ name }) => sql`(select count(*) from ${sql.identifier(name)})`);
  const holds = sql.join([sql`true`, ...conditions.map(({ text }) => text)], sql` and `);
  return dialect.sqlToQuery(
    sql`with ${sql.join(parts, sql`, `)} select require_fresh(${holds}), ${sql.join(counts, sql`, `)}`,
  );
}

/**
 * Runs writes in order as one statement: one round trip, and atomic even outside a transaction.
 * Unless every condition holds, nothing is written and the statement fails as a lost race.
 */
export async function writeTogether(
  db: Db,
  writes: readonly Filled[],
  conditions: readonly Filled[] = [],
): Promise<void> {
  const all = [...writes, ...conditions];
  const key = all.map(({ name }) => name).join();
  if (!compiled.has(key)) compiled.set(key, compile(writes, conditions));
  const statement = db.orm._.session.prepareQuery(compiled.get(key) as Query, undefined, "prepared", false);
  await statement.execute(Object.assign({}, ...all.map(({ values }) => values)));
}
