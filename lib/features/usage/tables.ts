import { type SQL, sql } from "drizzle-orm";
import { arrayOf, type Db, lockUntilCommit } from "@/db/database";

/** Figures that are kept twice: by run, so that a run can be taken out again, and by day, for the pages. */
export interface Figures {
  ofRuns: string;
  ofDays: string;
  /** What a row is about, beside its day. */
  names: string[];
  /** The names of a run by which the daily rows are split as well. */
  runNames: string[];
  sums: string[];
}

export const COSTS: Figures = {
  ofRuns: "run_costs",
  ofDays: "daily_costs",
  names: ["tool", "currency"],
  runNames: ["agent", "termination"],
  sums: ["calls", "free", "bytes", "amount"],
};

export const RULES: Figures = {
  ofRuns: "run_rules",
  ofDays: "daily_rules",
  names: ["policy_set", "version", "rule"],
  runNames: [],
  sums: ["allowed", "denied"],
};

/** Every writer of these tables takes it, after any run's lock. */
export const lockUsage = (tx: Db): Promise<void> => lockUntilCommit(tx, "usage");

interface Target {
  table: string;
  owner: "chain" | "project";
  names: string[];
  sums: string[];
}

async function addInto(tx: Db, { table, owner, names, sums }: Target, lines: SQL, sign: 1 | -1): Promise<void> {
  const each = (write: (column: string) => string, between = ", "): string => sums.map(write).join(between);
  const about = [owner, "day", ...names].join(", ");
  const key = `substr(sha256(convert_to(json_build_array(${names.join(", ")})::text, 'UTF8')), 1, 16)`;
  const emptied = await tx.rows<{ place: string }>(sql`
    with added as (
      ${sql.raw(`insert into ${table} as t (key, ${about}, ${sums.join(", ")})
        select ${key}, ${about}, ${each((sum) => `${sign} * sum(${sum})`)}`)}
      from ${lines} ${sql.raw(`group by ${about}
        on conflict (${owner}, day, key) do update set ${each((sum) => `${sum} = t.${sum} + excluded.${sum}`)}
        returning t.ctid::text as place, ${each((sum) => `${sum} = 0`, " and ")} as is_empty`)}
    ) select place from added where is_empty`);
  if (emptied.length === 0) return;
  const places = emptied.map(({ place }) => place);
  await tx.rows(sql`delete from ${sql.identifier(table)} where ctid = any(${arrayOf(places, "text")}::tid[])`);
}

/** `lines` is a query with the columns of the table by run. */
export function addToRuns(tx: Db, { ofRuns, names, sums }: Figures, lines: SQL): Promise<void> {
  return addInto(tx, { table: ofRuns, owner: "chain", names, sums }, sql`(${lines}) lines`, 1);
}

export function addToDays(tx: Db, figures: Figures, lines: SQL, sign: 1 | -1 = 1): Promise<void> {
  const { ofDays, names, runNames, sums } = figures;
  const named = sql`(${lines}) lines, lateral (
    select project, agent, termination from usage_runs where chain = lines.chain offset 0) run`;
  return addInto(tx, { table: ofDays, owner: "project", names: [...names, ...runNames], sums }, named, sign);
}

export const linesOfRuns = ({ ofRuns }: Figures, chains: readonly number[]): SQL =>
  sql`select * from ${sql.identifier(ofRuns)} where chain = any(${arrayOf(chains, "bigint")})`;
