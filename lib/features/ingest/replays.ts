import type { ContentRef } from "@/lib/core/content/ref";
import type { StepAnswer } from "@/lib/core/effects/answer";
import { IntentlogError } from "@/lib/core/errors";
import type { Content } from "@/lib/core/events/fields";
import { isRecordOf } from "@/lib/core/ledger/record";
import { formatBytes, LIMITS } from "@/lib/core/limits";
import { recordsOfSteps } from "@/lib/features/ledger/read-records";
import { findRun, type Run } from "@/lib/features/runs/find-run";
import { eventsWithContent } from "@/lib/features/runs/hand-back";
import type { Context } from "@/lib/server/context";

/** A few small steps can each replay a large result. To the executor, this refusal is a lost acknowledgement. */
export function refuseHugeReplays(answers: readonly StepAnswer[]): void {
  const bytes = answers.reduce((sum, { result }) => sum + (result && !result.withheld ? result.size : 0), 0);
  if (bytes <= LIMITS.requestBytes) return;
  throw new IntentlogError(
    "too_large",
    `These steps replay more than ${formatBytes(LIMITS.requestBytes)} of results. Send them again in smaller batches.`,
  );
}

/** Puts each replayed result's content into its answer, with one read for each run that holds some. */
export async function withReplayedResults(
  ctx: Context,
  answers: readonly StepAnswer[],
): Promise<StepAnswer<Content>[]> {
  const filled = new Map<StepAnswer, StepAnswer<Content> | undefined>();
  const replays = answers.filter(({ result }) => result);
  for (const ref of new Set(replays.map(({ earlier }) => earlier?.ref as string))) {
    const ofRun = replays.filter(({ earlier }) => earlier?.ref === ref);
    const run = (await findRun(ctx.db, ref)) as Run;
    const steps = ofRun.flatMap(({ earlier }) => earlier?.step ?? []);
    const found = await recordsOfSteps(ctx.db, run.chain.id, steps);
    const results = found.filter((record) => isRecordOf(record, "step.result", "effect.settled"));
    const events = await eventsWithContent(ctx, ctx.db, run, results);
    const handed = new Map(results.map(({ event }, index) => [`${event.step}/${event.result?.digest}`, events[index]]));
    for (const answer of ofRun) {
      const { digest, size } = answer.result as ContentRef;
      filled.set(answer, {
        ...answer,
        result: handed.get(`${answer.earlier?.step}/${digest}`)?.result ?? { digest, size },
      });
    }
  }
  return answers.map((answer) => filled.get(answer) ?? answer);
}
