import { sql } from "drizzle-orm";
import { z } from "zod";
import { arrayOf, type Db } from "@/db/database";
import { CONTENT_CLASSES, type ContentClass } from "@/lib/core/content/fields";
import { type Coverage, type Inventory, inventoryOf, type Stock, turningPoints } from "@/lib/core/governance/inventory";
import { countingTime } from "@/lib/core/governance/requests";
import { ANY_TOOL, DAY_MS, type RetentionPolicy, windowsOf } from "@/lib/core/retention";
import { validate } from "@/lib/core/validate";
import { STORED_SIZE } from "@/lib/features/content/holdings";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { policyHistory } from "./policy-history";
import { isHeldChain } from "./scopes";
import { visitWithin } from "./within-budget";

/**
 * Some runs' stored content, in groups that these policies treat alike: each is of one day, and lies on one side of
 * every window's edge. It reads no bytes, but it does visit every row.
 */
async function stockOf(
  db: Db,
  project: string,
  chains: number[],
  history: RetentionPolicy[],
  nowMs: number,
): Promise<Stock[]> {
  const excepted = [...new Set(history.flatMap(({ exceptions }) => exceptions.map(({ tool }) => tool)))];
  const edges = turningPoints(history, history.flatMap(windowsOf), nowMs);
  const receivedMs = sql`(date_part('epoch', received_at) * 1000)::bigint`;
  const firstResults = sql`select jsonb_object_agg(result ->> 0, result -> 1) as firsts
    from jsonb_path_query(state, 'strict $.resultTools[*] ? (@[1].type() == "number")', '{}', true) result where result ->> 0 = any(${arrayOf([...excepted, ANY_TOOL], "text")})`;
  const rows = await db.rows<Omit<Stock, "contentClass"> & { class: number }>(sql`
    with holder as materialized (
      select chain, ${isHeldChain(project, sql`chain`)} as held,
        ${excepted.length > 0 ? sql`(${firstResults})` : sql`null::jsonb`} as firsts
      from runs where chain = any(${arrayOf(chains, "bigint")})
    ), piece as (
      select class, held, ${receivedMs} as received, size,
        case when tool = any(${arrayOf(excepted, "text")}) then tool when tool is not null then ${ANY_TOOL} end as tool,
        case when tool is null and firsts is not null
          then array(select key from jsonb_each(firsts) where value::int < position order by key) end as earlier
      from holder, lateral (select class, received_at, position, tool, ${STORED_SIZE} as size
        from contents where chain = holder.chain offset 0) found where size is not null
    )
    select class, tool, to_json(coalesce(earlier, '{}')) as "earlierTools", held as "isHeld",
      min(received) as "receivedMs", count(*)::int as pieces, sum(size)::bigint as bytes
    from piece group by class, tool, earlier, held, received / ${DAY_MS}::bigint, width_bucket(received, ${arrayOf(edges, "bigint")})`);
  return rows.map((row) => ({ ...row, contentClass: CONTENT_CLASSES[row.class] as ContentClass }));
}

/** The same for as many of a project's runs as there is time for. */
export async function takeStock(
  db: Db,
  project: string,
  history: RetentionPolicy[],
  { nowMs, seconds }: { nowMs: number; seconds: number },
): Promise<Coverage & { stocks: Stock[] }> {
  const stocks: Stock[] = [];
  const coverage = await visitWithin(db, sql`runs.project = ${project}`, seconds, async (chains) => {
    for (const stock of await stockOf(db, project, chains, history, nowMs)) stocks.push(stock);
  });
  return { ...coverage, stocks };
}

export const inventoryQuery = z.object(countingTime);

/** What the project holds, by class and age, and what expires next. */
export async function getInventory(ctx: Context, actor: Actor, input: unknown = {}): Promise<Inventory & Coverage> {
  authorise(actor, "runs.read");
  const { seconds } = validate(inventoryQuery, input);
  const history = await policyHistory(ctx.db, actor.project);
  const nowMs = ctx.now().getTime();
  const { stocks, ...coverage } = await takeStock(ctx.db, actor.project, history, { nowMs, seconds });
  return { ...inventoryOf(stocks, history, nowMs), ...coverage };
}
