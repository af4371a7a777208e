import type { RecordOf } from "@/lib/core/ledger/record";
import type { Checkpoint, Claim } from "@/lib/core/resume/api";
import { effectsOf } from "@/lib/core/resume/effects";
import { withContent } from "@/lib/features/runs/hand-back";
import type { Context } from "@/lib/server/context";
import type { Lineage } from "./lineage";

/** What the winner of a claim is given. It is read as of the claim's record, so a repeat gets the same. */
export async function handOver(ctx: Context, lineage: Lineage, claim: RecordOf<"resume.claimed">): Promise<Claim> {
  const { run, history, all } = await lineage.asOf(claim.position);
  const { newEpoch: epoch, nextStep, owes, refetch } = claim.event;
  const stale = refetch.flatMap(({ step }) => history.workingSet.observationOf(step) ?? []);

  const [intent] = await withContent(ctx, ctx.db, run, [history.intent]);
  const [last] = await withContent(ctx, ctx.db, run, history.checkpoint ? [history.checkpoint.event] : []);
  const { type: _type, id: _id, at: _at, epoch: _epoch, ...checkpoint } = last ?? {};
  return {
    epoch,
    nextStep,
    keyRunId: run.state.keyRunId,
    intent: intent as Claim["intent"],
    checkpoint: last ? ({ ...checkpoint, ...intent } as Checkpoint) : null,
    effects: effectsOf(all).map(({ args: _args, ...effect }) => effect),
    replanDue: owes.length > 0,
    owes,
    refetch: await withContent(
      ctx,
      ctx.db,
      run,
      stale.map(({ step, tool, args }) => ({ step, tool, args })),
    ),
  };
}
