import { setImmediate as yieldToRequests } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { advanceFollower, chainsUnseenBy } from "@/lib/features/ledger/outbox";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { countUsage } from "./count-usage";
import { usageFollower } from "./queue";

const READER_WAIT_MS = 100;
/** The command line may have no server to count for it. */
const OPERATOR_WAIT_MS = 60_000;

async function runsWaiting({ db }: Context, project: string): Promise<number> {
  const [row] = await db.rows<{ waiting: number }>(sql`
    select count(*)::int as waiting from (select chain from usage_runs where due
      union ${chainsUnseenBy(usageFollower)}) queued
    where (select project from runs where chain = queued.chain) = ${project}`);
  return row?.waiting ?? 0;
}

/** Counts what has just come in, for a moment, and gives the number of runs whose latest records are still left out. */
export async function catchUpUsage(ctx: Context, { kind, project }: Actor): Promise<number> {
  if ((await runsWaiting(ctx, project)) === 0) return 0;
  const endMs = performance.now() + (kind === "operator" ? OPERATOR_WAIT_MS : READER_WAIT_MS);
  for (let hasMore = true; hasMore; hasMore &&= performance.now() < endMs) {
    hasMore = await advanceFollower(ctx, usageFollower);
    hasMore = (await countUsage.run(ctx)) || hasMore;
    await yieldToRequests();
  }
  return runsWaiting(ctx, project);
}
