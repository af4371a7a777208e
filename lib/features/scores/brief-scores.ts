import { sql } from "drizzle-orm";
import { arrayOf } from "@/db/database";
import type { RunSummary } from "@/lib/core/run/views";
import type { BriefScore } from "@/lib/core/scores/score";
import { facetValues } from "@/lib/features/runs/facet-values";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { IS_CURRENT } from "./score-filter";

const NAMES_LISTED = 500;

/** The current scores of runs that the actor has already been shown, by ref. */
export async function briefScores(ctx: Context, shown: readonly RunSummary[]): Promise<Record<string, BriefScore[]>> {
  const imported = ({ scores }: RunSummary): BriefScore[] =>
    Object.entries(scores).map(([name, value]) => ({ name, value }));
  const byRef = Object.fromEntries(shown.map((run) => [run.ref, imported(run)]));
  const rows = await ctx.db.rows<BriefScore & { ref: string }>(sql`
    select ref, name, value from chains join scores on scores.chain = chains.id
    where ref = any(${arrayOf(Object.keys(byRef), "text")}) and ${IS_CURRENT} order by name, position`);
  for (const { ref, ...score } of rows) byRef[ref]?.push(score);
  return byRef;
}

/** The names of the project's scores. It hops along the index, so the number of scores is no cost. */
export async function scoreNames(ctx: Context, actor: Actor): Promise<string[]> {
  authorise(actor, "runs.read");
  const next = sql`select min(name) from scores where project = ${actor.project}`;
  const posted = await ctx.db.rows<{ name: string }>(sql`
    with recursive hop (name) as (
      ${next} union all select (${next} and scores.name > hop.name) from hop where hop.name is not null
    ) select name from hop where name is not null limit ${NAMES_LISTED}`);
  const imported = await facetValues(ctx, actor, "score", NAMES_LISTED);
  return [...new Set([...posted.map(({ name }) => name), ...imported])].sort();
}
