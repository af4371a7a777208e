import { sql } from "drizzle-orm";
import { idsOf } from "@/db/database";
import { CONTENT_CLASSES } from "@/lib/core/content/fields";
import type { Digest } from "@/lib/core/crypto";
import { RUNS_LISTED } from "@/lib/core/governance/certificate";
import { type Amount, NOTHING, plus } from "@/lib/core/governance/inventory";
import { erasurePreviewRequest } from "@/lib/core/governance/requests";
import type { ErasurePreview } from "@/lib/core/governance/views";
import { validate } from "@/lib/core/validate";
import { digestIn, STORED_SIZE } from "@/lib/features/content/holdings";
import { resolveScope } from "@/lib/features/retention/resolve-scope";
import { chainsIn, isHeldChain } from "@/lib/features/retention/scopes";
import { type SizedRun, visitWithin } from "@/lib/features/retention/within-budget";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { copiesOf } from "./copies";

const RUNS_SHOWN = 20;

/** What an erasure would do. It changes nothing. */
export async function previewErasure(ctx: Context, actor: Actor, input: unknown): Promise<ErasurePreview> {
  authorise(actor, "data.govern");
  const { records, seconds, ...named } = validate(erasurePreviewRequest, input);
  const { scope, acting } = await resolveScope(ctx, actor, named);
  const { project } = acting;
  // One digest alone is at most a row a class in each run, and no run outside the scope has a copy.
  const digest = scope.kind === "digest" && !records ? (scope.value as Digest) : undefined;
  const inScope = await ctx.db.rows<SizedRun & { held: boolean }>(sql`
    select id, ${digest ? sql`${CONTENT_CLASSES.length}::int` : sql`records`} as records, ${isHeldChain(project, sql`chains.id`)} as held
    from (${chainsIn(project, scope)}) found join runs using (chain) join chains on id = chain order by chain`);
  const unheld = inScope.filter(({ held }) => !held);

  let amount = NOTHING;
  const copies = new Set<string>();
  const scoped = sql`select unnest(${idsOf(inScope)})`;
  const coverage = await visitWithin([unheld], seconds, async ({ runs, inSlice }) => {
    const going = sql`from contents where chain = any(${idsOf(runs)}) and ${digest ? digestIn([digest]) : inSlice}
      and ${STORED_SIZE} is not null`;
    const [found] = await ctx.db.rows<Amount>(
      sql`select count(*)::int as pieces, coalesce(sum(${STORED_SIZE}), 0)::bigint as bytes ${going}`,
    );
    amount = plus(amount, found as Amount);
    if (digest || copies.size > RUNS_LISTED) return;
    for (const ref of await copiesOf(ctx.db, project, sql`select distinct digest ${going}`, scoped)) copies.add(ref);
  });
  // `is true` has the list hashed, where a join would go through it once for each item.
  const [cases] = await ctx.db.rows<{ open: number }>(sql`select count(distinct cases.id)::int as open from cases
    join case_items on case_id = cases.id join chains using (ref)
    where cases.project = ${project} and status <> 'closed' and (chains.id in (select unnest(${idsOf(unheld)}))) is true`);
  const examples = await ctx.db.rows<ErasurePreview["examples"][number]>(sql`
    select ref, coalesce(state ->> 'runId', ref) as "runId", ${isHeldChain(project, sql`runs.chain`)} as "isHeld"
    from runs join chains on id = chain where chain = any(${idsOf(inScope.slice(0, RUNS_SHOWN))}) order by chain`);
  return {
    scope,
    runs: unheld.length,
    heldRuns: inScope.length - unheld.length,
    ...amount,
    ...coverage,
    allRuns: unheld.length,
    openCases: cases?.open ?? 0,
    examples: [...examples],
    copies: { runs: Math.min(copies.size, RUNS_LISTED), more: copies.size > RUNS_LISTED },
  };
}
