import type { RunAnswer } from "@/lib/core/events/answer";
import { validateBatch } from "@/lib/core/events/validate-batch";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { refuseHugeReplays, withReplayedResults } from "./replays";
import { submitEvents } from "./submit-events";

/** Records an executor's events. When this resolves, they are durable. */
export async function recordEvents(ctx: Context, actor: Actor, input: unknown): Promise<{ runs: RunAnswer[] }> {
  authorise(actor, "events.write");
  const events = validateBatch(input);
  const decisions = await submitEvents(ctx, actor, events);
  refuseHugeReplays(decisions.flatMap(({ steps }) => steps));
  const runs: RunAnswer[] = [];
  for (const { runId, draft, steps, refusal } of decisions) {
    const { ref, records, head } = draft.chain;
    const error = refusal && {
      ...refusal.error.details,
      code: refusal.error.code,
      message: refusal.error.message,
      eventId: refusal.eventId,
    };
    runs.push({ runId, ref, records, head, steps: await withReplayedResults(ctx, steps), error });
  }
  return { runs };
}
