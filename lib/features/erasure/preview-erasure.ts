import { sql } from "drizzle-orm";
import { arrayOf } from "@/db/database";
import type { Digest } from "@/lib/core/crypto";
import { RUNS_LISTED } from "@/lib/core/governance/certificate";
import { type Amount, NOTHING, plus } from "@/lib/core/governance/inventory";
import { erasurePreviewRequest } from "@/lib/core/governance/requests";
import type { ErasurePreview } from "@/lib/core/governance/views";
import { validate } from "@/lib/core/validate";
import { digestIn, STORED_SIZE } from "@/lib/features/content/holdings";
import { resolveScope } from "@/lib/features/retention/resolve-scope";
import { chainsIn, isHeldChain } from "@/lib/features/retention/scopes";
import { visitWithin } from "@/lib/features/retention/within-budget";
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
  const inScope = sql`select chain, ${isHeldChain(project, sql`found.chain`)} as held
    from (${chainsIn(project, scope)}) found join runs using (chain)`;
  const only = scope.kind === "digest" && !records ? digestIn([scope.value as Digest]) : sql`true`;

  let amount = NOTHING;
  const copies = new Set<string>();
  const unheld = sql`runs.chain in (select chain from (${inScope}) scoped where not held)`;
  const coverage = await visitWithin(ctx.db, unheld, seconds, async (chains) => {
    const going = sql`from contents where chain = any(${arrayOf(chains, "bigint")}) and ${STORED_SIZE} is not null and ${only}`;
    const [found] = await ctx.db.rows<Amount>(
      sql`select count(*)::int as pieces, coalesce(sum(${STORED_SIZE}), 0)::bigint as bytes ${going}`,
    );
    amount = plus(amount, found as Amount);
    if (copies.size > RUNS_LISTED) return;
    const digests = sql`select distinct digest ${going}`;
    for (const ref of await copiesOf(ctx.db, project, digests, chainsIn(project, scope))) copies.add(ref);
  });
  const [totals] = (await ctx.db.rows(sql`select count(*) filter (where not held)::int as runs,
    count(*) filter (where held)::int as "heldRuns" from (${inScope}) scoped`)) as [
    Pick<ErasurePreview, "runs" | "heldRuns">,
  ];
  const [cases] = await ctx.db.rows<{ open: number }>(sql`select count(distinct cases.id)::int as open from cases
    join case_items on case_id = cases.id join chains using (ref) join runs on runs.chain = chains.id
    where cases.project = ${project} and status <> 'closed' and ${unheld}`);
  const examples = await ctx.db.rows<ErasurePreview["examples"][number]>(sql`
    select ref, coalesce(state ->> 'runId', ref) as "runId", held as "isHeld"
    from (${inScope}) scoped join runs using (chain) join chains on id = chain order by chain limit ${RUNS_SHOWN}`);
  return {
    scope,
    ...totals,
    ...amount,
    ...coverage,
    openCases: cases?.open ?? 0,
    examples: [...examples],
    copies: { runs: Math.min(copies.size, RUNS_LISTED), more: copies.size > RUNS_LISTED },
  };
}
