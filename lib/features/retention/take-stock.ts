import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/database";
import { type Coverage, type Inventory, inventoryOf, type Stock, turningPoints } from "@/lib/core/governance/inventory";
import { countingTime } from "@/lib/core/governance/requests";
import { type RetentionPolicy, windowsOf } from "@/lib/core/retention";
import { validate } from "@/lib/core/validate";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { countStock, type StockedRun } from "./count-stock";
import { policyHistory } from "./policy-history";
import { isHeldChain } from "./scopes";
import { visitWithin } from "./within-budget";

const CHAINS_A_BLOCK = 2_000;

/** The oldest first, in fixed ranges of ids, so that a run that grows or goes changes no portion of another range. */
async function* blocksOfRuns(db: Db, project: string): AsyncGenerator<StockedRun[]> {
  for (let from = 0; ; from += CHAINS_A_BLOCK) {
    const [next] = await db.rows<{ id: number }>(
      sql`select id from chains where project = ${project} and id >= ${from} order by id limit 1`,
    );
    if (!next) return;
    from = next.id - (next.id % CHAINS_A_BLOCK);
    const last = from + CHAINS_A_BLOCK - 1;
    yield await db.rows<StockedRun>(sql`
      select id, records, revision, ${isHeldChain(project, sql`chains.id`)} as held from chains join runs on chain = id
      where chains.project = ${project} and id between ${from} and ${last} and chain between ${from} and ${last} order by id`);
  }
}

/** The stored content of as many of a project's runs as there is time for, in groups that these policies treat alike. */
export async function takeStock(
  ctx: Context,
  project: string,
  history: RetentionPolicy[],
  { nowMs, seconds }: { nowMs: number; seconds: number },
): Promise<Coverage & { stocks: Stock[] }> {
  const excepted = [...new Set(history.flatMap(({ exceptions }) => exceptions.map(({ tool }) => tool)))];
  const edges = turningPoints(history, history.flatMap(windowsOf), nowMs);
  const stocks: Stock[] = [];
  const coverage = await visitWithin(blocksOfRuns(ctx.db, project), seconds, async (portion) => {
    for (const stock of await countStock(ctx, portion, { excepted, edges })) stocks.push(stock);
  });
  const [all] = coverage.complete
    ? []
    : await ctx.db.rows<{ runs: number }>(sql`select count(*)::int as runs from runs where project = ${project}`);
  return { ...coverage, allRuns: all?.runs ?? coverage.countedRuns, stocks };
}

export const inventoryQuery = z.object(countingTime);

/** What the project holds, by class and age, and what expires next. */
export async function getInventory(ctx: Context, actor: Actor, input: unknown = {}): Promise<Inventory & Coverage> {
  authorise(actor, "runs.read");
  const { seconds } = validate(inventoryQuery, input);
  const history = await policyHistory(ctx.db, actor.project);
  const nowMs = ctx.now().getTime();
  const { stocks, ...coverage } = await takeStock(ctx, actor.project, history, { nowMs, seconds });
  return { ...inventoryOf(stocks, history, nowMs), ...coverage };
}
