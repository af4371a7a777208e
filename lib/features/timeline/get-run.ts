import type { Permission } from "@/lib/core/access";
import type { RunSummary } from "@/lib/core/run/views";
import { checkChain } from "@/lib/features/integrity/check-run";
import { type ContentAccess, contentAccess } from "@/lib/features/reading/content-pass";
import { openRun } from "@/lib/features/runs/find-run";
import { goalPreviews } from "@/lib/features/runs/goal-previews";
import { summaryOf } from "@/lib/features/runs/summary";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";

/** A run up to this long is verified as it is read. A longer one gives its last result, with that result's time. */
const CHECKED_ON_READ = 2_000;

export interface RunDetail extends RunSummary {
  contentAccess: ContentAccess;
  permissions: readonly Permission[];
}

/** `check: false` is for a first paint or a poll, which verify separately. */
export async function getRun(ctx: Context, actor: Actor, ref: string, { check = true } = {}): Promise<RunDetail> {
  const run = await openRun(ctx.db, actor, ref, "runs.read");
  const { chain } = run;
  const [fresh, goals, access] = await Promise.all([
    check && chain.records <= CHECKED_ON_READ ? checkChain(ctx, chain) : undefined,
    goalPreviews(ctx, actor, [run]),
    contentAccess(ctx, actor, run),
  ]);
  const permissions = actor.grants.get(chain.project) ?? [];
  return { ...summaryOf(run, ctx.now(), fresh), goalPreview: goals.get(chain.id), contentAccess: access, permissions };
}
