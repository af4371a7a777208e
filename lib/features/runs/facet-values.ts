import { sql } from "drizzle-orm";
import type { FacetKind } from "@/lib/core/run/facets";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { fromReplica } from "@/lib/server/replica";

/** The distinct tools, rules and so on of a project, in order. It hops along the index, so the number of runs is no cost. */
export async function facetValues(
  ctx: Context,
  actor: Actor,
  kind: Exclude<FacetKind, "subject">,
  limit = 500,
): Promise<string[]> {
  authorise(actor, "runs.read");
  const values = sql`select value from run_facets where project = ${actor.project} and kind = ${kind}`;
  const hops = sql`
    with recursive hop as (
      (${values} order by value limit 1)
      union all
      select (${values} and value > hop.value order by value limit 1) from hop where hop.value is not null
    )
    select value from hop where value is not null limit ${limit}`;
  const rows = await fromReplica(ctx, (db) => db.rows<{ value: string }>(hops));
  return rows.map(({ value }) => value);
}
