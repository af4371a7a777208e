import { sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { arrayOf, type Db, idsOf } from "@/db/database";
import { CONTENT_CLASSES, type ContentClass } from "@/lib/core/content/fields";
import type { Stock } from "@/lib/core/governance/inventory";
import { ANY_TOOL, DAY_MS } from "@/lib/core/retention";
import { STORED_SIZE } from "@/lib/features/content/holdings";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import type { Portion, SizedRun } from "./within-budget";

/** A few megabytes. Two million steps take about a thousand. */
const STOCKS_REMEMBERED = 50_000;

export interface StockedRun extends SizedRun {
  revision: number;
  held: boolean;
}

/** What sets pieces apart: the tools that a policy has excepted, and the times of receipt at a window's edge. */
export interface Grouping {
  excepted: string[];
  edges: number[];
}

type DatedStock = Stock & { lastMs: number };

/** Each group is of one day, and lies on one side of every edge. It reads no bytes, but it does visit every row. */
async function count(
  db: Db,
  { runs, inSlice }: Portion<StockedRun>,
  { excepted, edges }: Grouping,
): Promise<DatedStock[]> {
  const receivedMs = sql`(date_part('epoch', received_at) * 1000)::bigint`;
  const firstResults = sql`select jsonb_object_agg(result ->> 0, result -> 1) as firsts
    from jsonb_path_query(state, 'strict $.resultTools[*] ? (@[1].type() == "number")', '{}', true) result where result ->> 0 = any(${arrayOf([...excepted, ANY_TOOL], "text")})`;
  const groups = await db.rows<Omit<DatedStock, "contentClass"> & { class: number }>(sql`
    with holder as materialized (
      select chain, chain = any(${idsOf(runs.filter(({ held }) => held))}) as held,
        ${excepted.length > 0 ? sql`(${firstResults})` : sql`null::jsonb`} as firsts
      from runs where chain = any(${idsOf(runs)})
    ), piece as (
      select class, held, ${receivedMs} as received, size,
        case when tool = any(${arrayOf(excepted, "text")}) then tool when tool is not null then ${ANY_TOOL} end as tool,
        case when tool is null and firsts is not null
          then array(select key from jsonb_each(firsts) where value::int < position order by key) end as earlier
      from holder, lateral (select class, received_at, position, tool, ${STORED_SIZE} as size
        from contents where chain = holder.chain and ${inSlice} offset 0) found where size is not null
    )
    select class, tool, to_json(coalesce(earlier, '{}')) as "earlierTools", held as "isHeld",
      min(received) as "receivedMs", max(received) as "lastMs", count(*)::int as pieces, sum(size)::bigint as bytes
    from piece group by class, tool, earlier, held, received / ${DAY_MS}::bigint, width_bucket(received, ${arrayOf(edges, "bigint")})`);
  return groups.map((group) => ({ ...group, contentClass: CONTENT_CLASSES[group.class] as ContentClass }));
}

/**
 * A portion's stored content, in groups that retention treats alike. Whatever adds or removes a run's bytes raises its
 * revision, on any server. So a count stands until a revision or a hold changes, or an edge moves into one of its groups.
 */
export async function countStock(ctx: Context, portion: Portion<StockedRun>, grouping: Grouping): Promise<Stock[]> {
  const counts = ctx.shared(
    "stock-counts",
    () =>
      new LRUCache<string, DatedStock[]>({ maxSize: STOCKS_REMEMBERED, sizeCalculation: ({ length }) => length + 1 }),
  );
  const key = sha256(JSON.stringify([portion.runs, portion.slice, grouping.excepted]));
  const isCut = ({ receivedMs, lastMs }: DatedStock): boolean =>
    grouping.edges.some((edge) => receivedMs < edge && edge <= lastMs);
  const known = counts.get(key);
  if (known && !known.some(isCut)) return known;
  const stocks = await count(ctx.db, portion, grouping);
  counts.set(key, stocks);
  return stocks;
}
