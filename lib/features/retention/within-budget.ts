import { setImmediate as yieldToRequests } from "node:timers/promises";
import { type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import type { Coverage } from "@/lib/core/governance/inventory";
import { partsOf } from "@/lib/core/parts";

const RUNS_AT_ONCE = 2_000;
const RECORDS_AT_ONCE = 20_000;

/**
 * Gives `visit` the runs for which `among` holds, a batch of chain ids at a time and the oldest first, until none is
 * left or the time is up. The first batch is always visited.
 */
export async function visitWithin(
  db: Db,
  among: SQL,
  seconds: number,
  visit: (chains: number[]) => Promise<void>,
): Promise<Coverage> {
  const deadlineMs = performance.now() + seconds * 1_000;
  let countedRuns = 0;
  for (let after: number | undefined = 0; after !== undefined; ) {
    const next: { id: number; records: number }[] = await db.rows(sql`
      select id, records from runs join chains on id = chain where ${among} and chain > ${after} and id > ${after}
      order by chain limit ${RUNS_AT_ONCE}`);
    for (const part of partsOf(next, RECORDS_AT_ONCE, ({ records }) => records)) {
      if (countedRuns > 0 && performance.now() > deadlineMs) {
        const [all] = await db.rows<{ runs: number }>(sql`select count(*)::int as runs from runs where ${among}`);
        return { complete: false, countedRuns, allRuns: all?.runs ?? 0 };
      }
      await visit(part.map(({ id }) => id));
      countedRuns += part.length;
      await yieldToRequests();
    }
    after = next[RUNS_AT_ONCE - 1]?.id;
  }
  return { complete: true, countedRuns, allRuns: countedRuns };
}
