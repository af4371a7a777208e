import type { Decision } from "@/lib/core/append/decide";
import { prepareEvent } from "@/lib/core/events/prepare";
import type { ImportedEvent, ImportSource } from "@/lib/core/events/schema";
import { chainRef } from "@/lib/core/ledger/record";
import type { Append } from "@/lib/features/append/append";
import { preparerFor } from "@/lib/features/content/preparer";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import { appendQueueOf } from "./append-queue";

function appendOf(ctx: Context, actor: Actor, runId: string, events: ImportedEvent[], source?: ImportSource): Append {
  const { project } = actor;
  const preparer = preparerFor(ctx, project);
  const restartOf = source ? undefined : events.find((event) => event.type === "run.started")?.restartOf;
  return {
    actor,
    ref: chainRef(project, runId, sha256),
    source,
    events: events.map((event) => prepareEvent(event, preparer)),
    bodies: preparer.bodies,
    restarts: restartOf && chainRef(project, restartOf, sha256),
  };
}

/** Appends checked events, each run's all or none, and gives a decision for each run in order of first mention. */
export async function submitEvents(
  ctx: Context,
  actor: Actor,
  events: readonly ImportedEvent[],
  source?: ImportSource,
): Promise<(Decision & { runId: string })[]> {
  const byRun = new Map<string, ImportedEvent[]>();
  for (const event of events) if (!byRun.get(event.runId)?.push(event)) byRun.set(event.runId, [event]);
  const appends = [...byRun].map(([runId, ofRun]) => appendOf(ctx, actor, runId, ofRun, source));

  // A restart reads its predecessor's keys from the database, so what comes before it is committed first.
  const stages: Append[][] = [[]];
  for (const append of appends) {
    if (append.restarts) stages.push([]);
    stages.at(-1)?.push(append);
  }
  const decisions: Decision[] = [];
  for (const stage of stages) decisions.push(...(await appendQueueOf(ctx).submit(stage)));
  ctx.metrics?.records.inc(decisions.reduce((sum, { draft }) => sum + draft.added.length, 0));
  return [...byRun.keys()].map((runId, index) => ({ runId, ...(decisions[index] as Decision) }));
}
