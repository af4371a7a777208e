import { sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { type CostQuery, runMatches } from "./cost-query";
import { pricedLines } from "./sum-costs";

/** A second or two of work. */
const RUNS_RANKED = 250_000;

/** One more than a page of tasks or runs, the costliest first. It sums only what the order needs, in the newest runs. */
export async function rankCosts(
  db: Db,
  query: CostQuery,
  offset: number,
  most = RUNS_RANKED,
): Promise<{ keys: (string | number)[]; partial?: true }> {
  const [leftOut] = await db.rows<{ chain: number }>(
    sql`select chain from usage_runs where ${runMatches(query)} order by chain desc offset ${most} limit 1`,
  );
  const ranked = await db.rows<{ key: string | number }>(sql`
    select key from (${pricedLines(query, query.by, leftOut && sql`usage_runs.chain > ${leftOut.chain}`)}) priced group by key
    order by sum(amount) filter (where currency = ${query.currency ?? ""}) desc nulls last, sum(unpriced) desc, key
    limit ${query.limit + 1} offset ${offset}`);
  return { keys: ranked.map(({ key }) => key), partial: leftOut && true };
}
