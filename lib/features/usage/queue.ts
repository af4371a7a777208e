import { sql } from "drizzle-orm";
import { arrayOf, type Db } from "@/db/database";
import type { Follower } from "@/lib/features/ledger/outbox";
import type { Derived } from "@/lib/server/derived";
import { addToDays, COSTS, linesOfRuns, lockUsage, RULES } from "./tables";

async function markDue(tx: Db, chains: readonly number[]): Promise<void> {
  await lockUsage(tx);
  await tx.rows(sql`
    insert into usage_runs (chain, project) select chain, project from runs where chain = any(${arrayOf(chains, "bigint")})
    on conflict (chain) do update set due = true where not usage_runs.due`);
}

/** Only queues, so that no run, however large, can hold the cursor back. */
export const usageFollower: Follower = {
  name: "usage",
  batch: 1_000,
  follow: (_ctx, tx, changes) => markDue(tx, [...new Set(changes.map(({ chain }) => chain))]),
};

async function takeOut(tx: Db, chains: readonly number[]): Promise<void> {
  await lockUsage(tx);
  for (const figures of [COSTS, RULES]) await addToDays(tx, figures, linesOfRuns(figures, chains), -1);
  const isTheirs = sql`chain = any(${arrayOf(chains, "bigint")})`;
  await tx.rows(sql`
    with costs as (delete from run_costs where ${isTheirs}), rules as (delete from run_rules where ${isTheirs})
    delete from usage_runs where ${isTheirs}`);
}

async function sumDaysAgain(tx: Db): Promise<void> {
  await lockUsage(tx);
  for (const figures of [COSTS, RULES]) {
    await tx.rows(sql`delete from ${sql.identifier(figures.ofDays)}`);
    await addToDays(tx, figures, sql`select * from ${sql.identifier(figures.ofRuns)}`);
  }
}

export const derivedUsage: Derived = {
  name: "usage",

  /** Nothing here is made from content. */
  async purge(_ctx, tx, chain, gone) {
    if (gone === "records") await takeOut(tx, [chain]);
  },

  async rebuild(_ctx, tx, chains) {
    await takeOut(tx, chains);
    await markDue(tx, chains);
  },

  finishRebuild: (ctx) => ctx.db.transaction(sumDaysAgain),
};
