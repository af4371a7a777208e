import { type SQL, sql } from "drizzle-orm";
import type { CostGroup } from "@/lib/core/cost/views";
import { type CostQuery, lineMatches, runMatches } from "./cost-query";

const KEYS: Record<CostGroup | "all", string> = {
  all: "''::text",
  tool: "line.tool",
  agent: "agent",
  termination: "termination",
  task: "task",
  run: "chain",
  day: "day",
};

/** The daily rows wherever they can answer, since their number does not grow with the number of runs. */
function linesOf(query: CostQuery, by: CostGroup | "all", among?: SQL): SQL {
  const matches = sql`${runMatches(query)} and ${lineMatches(query)}`;
  if (by !== "task" && by !== "run" && query.task === undefined) return sql`select * from daily_costs where ${matches}`;
  if (!among && query.task === undefined)
    return sql`select * from usage_runs join run_costs using (chain) where ${matches}`;
  return sql`select task, agent, termination, costs.* from usage_runs, lateral (
    select * from run_costs where chain = usage_runs.chain offset 0) costs where ${matches} and ${among ?? sql`true`}`;
}

/** A call with no reported cost gets the price of its day here, so no stored figure holds a price. */
export function pricedLines(query: CostQuery, by: CostGroup | "all", among?: SQL): SQL {
  return sql`
    select ${sql.raw(KEYS[by])} as key, coalesce(line.currency, price.currency) as currency, free,
      amount + coalesce(calls * per_call + bytes * per_byte, 0) as amount,
      case when line.currency is not null then calls else 0 end as reported,
      case when price.currency is not null then calls else 0 end as listed,
      case when coalesce(line.currency, price.currency) is null then calls else 0 end as unpriced
    from (${linesOf(query, by, among)}) line left join (
      select *, lead(since, 1, 'infinity') over (partition by tool order by since) as until
      from prices where project = ${query.project}
    ) price on price.tool = line.tool and line.currency is null and calls > 0 and day >= since and day < until`;
}

/**
 * A row for each group, with the fields of `CostSums`, its amount in `currency` as `rank`, and its busiest currency.
 * `among` narrows the runs.
 */
export function sumCosts(query: CostQuery, by: CostGroup | "all", among?: SQL): SQL {
  return sql`
    select key, sum(reported)::bigint as "reportedCalls", sum(listed)::bigint as "listedCalls",
      sum(unpriced)::bigint as "unpricedCalls", sum(free)::bigint as "freeCalls",
      coalesce(json_object_agg(currency, trim_scale(amount)::text order by currency) filter (where currency is not null), '{}') as amounts,
      sum(amount) filter (where currency = ${query.currency ?? ""}) as rank,
      (array_agg(currency order by reported + listed desc, currency))[1] as currency
    from (
      select key, currency, sum(free) as free, sum(amount) as amount, sum(reported) as reported, sum(listed) as listed,
        sum(unpriced) as unpriced
      from (${pricedLines(query, by, among)}) priced group by 1, 2
    ) by_currency group by key`;
}
