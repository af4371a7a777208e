import { sql } from "drizzle-orm";
import { inventoryOf } from "@/lib/core/governance/inventory";
import { shortens } from "@/lib/core/governance/policy-change";
import { rulesRequest } from "@/lib/core/governance/requests";
import type { PolicyPreview } from "@/lib/core/governance/views";
import { DAY_MS, type RetentionPolicy } from "@/lib/core/retention";
import { validate } from "@/lib/core/validate";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { policyHistory } from "./policy-history";
import { isHeldChain, LAST_RECORD_AT } from "./scopes";
import { takeStock } from "./take-stock";

/** What these rules would do to what the project holds. It changes nothing. */
export async function previewPolicy(ctx: Context, actor: Actor, input: unknown): Promise<PolicyPreview> {
  authorise(actor, "retention.manage");
  const { seconds, ...rules } = validate(rulesRequest, input);
  const { project } = actor;
  const history = await policyHistory(ctx.db, project);
  const current = history.at(-1);
  const now = ctx.now();
  const proposed = [...history, { ...current, ...rules, effectiveAt: now.toISOString() } as RetentionPolicy];
  const { stocks, ...coverage } = await takeStock(ctx, project, proposed, { nowMs: now.getTime(), seconds });
  const before = inventoryOf(stocks, history, now.getTime()).live;
  const { live, held, byTimeLeft } = inventoryOf(stocks, proposed, now.getTime());

  const cutoff = sql`${new Date(now.getTime() - rules.recordDays * DAY_MS).toISOString()}::text::timestamptz`;
  const [old] = await ctx.db.rows<{ runs: number }>(sql`
    select count(*)::int as runs from runs join chains on chains.id = runs.chain
    where runs.project = ${project} and started_at <= ${cutoff} and ${LAST_RECORD_AT} <= ${cutoff}
      and not ${isHeldChain(project, sql`runs.chain`)}`);
  return {
    shortens: current !== undefined && shortens(current, rules),
    atOnce: { pieces: before.pieces - live.pieces, bytes: before.bytes - live.bytes },
    runsRemoved: old?.runs ?? 0,
    held,
    byTimeLeft,
    ...coverage,
  };
}
