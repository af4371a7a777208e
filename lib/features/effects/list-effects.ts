import { explainRefusal } from "@/lib/core/access";
import { effectsOf } from "@/lib/core/resume/effects";
import type { EffectList, Texts } from "@/lib/core/resume/sheet";
import { contentAccess } from "@/lib/features/reading/content-pass";
import { auditRead } from "@/lib/features/reading/read-content";
import { readTexts } from "@/lib/features/reading/read-texts";
import type { Lineage } from "@/lib/features/resumes/lineage";
import { findRun, openRun, type Run } from "@/lib/features/runs/find-run";
import { type Actor, can } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { DONE_SHOWN, readEffects } from "./read-effects";

export function effectListOf(lineage: Lineage): EffectList {
  const effects = effectsOf(lineage.all);
  const done = effects.filter(({ status }) => status !== "in_doubt");
  return {
    doubts: effects.filter(({ status }) => status === "in_doubt"),
    done: done.slice(-DONE_SHOWN),
    doneCount: done.length,
  };
}

export const whyNotSettle = (actor: Actor, { chain }: Run): string | null =>
  can(actor, "effects.settle", chain.project) ? null : explainRefusal("effects.settle");

export interface RunEffects {
  runId: string;
  project: string;
  effects: EffectList;
  hasMoreDoubts: boolean;
  cannotSettle: string | null;
  texts: Texts;
}

/** The keyed effects of a run and of the runs that it restarts. */
export async function listEffects(ctx: Context, actor: Actor, ref: string): Promise<RunEffects> {
  const run = await openRun(ctx.db, actor, ref, "runs.read");
  const ancestors = await Promise.all(run.state.ancestors.map((ancestor) => findRun(ctx.db, ancestor)));
  const lineage = [...ancestors.filter((found) => found !== undefined), run];
  const { hasMoreDoubts, ...effects } = await readEffects(ctx.db, lineage);
  const args = [...effects.doubts, ...effects.done].map((effect) => effect.args);
  const mayRead = (await contentAccess(ctx, actor, run)) === "open";
  if (mayRead && args.length > 0) await auditRead(ctx, actor, run, { view: "effects" });
  const texts = mayRead ? await readTexts(ctx, lineage, args) : null;
  return {
    runId: run.state.runId,
    project: run.chain.project,
    effects,
    hasMoreDoubts,
    cannotSettle: whyNotSettle(actor, run),
    texts,
  };
}
