import { lte } from "drizzle-orm";
import { z } from "zod";
import { records } from "@/db/schema/ledger";
import { IntentlogError } from "@/lib/core/errors";
import { constraintFates, type IntentComparison } from "@/lib/core/intent/changes";
import { plural } from "@/lib/core/text";
import { validate } from "@/lib/core/validate";
import { latestRecord } from "@/lib/features/ledger/read-records";
import { openRun } from "@/lib/features/runs/find-run";
import { isReadable } from "@/lib/features/timeline/readable";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { checkpointsUpTo, intentAt, loggedBetween, positionOfCheckpoint } from "./intent-records";
import { viewTexts } from "./view-texts";

const count = z.coerce.number().int().min(0).max(2e9).optional();

export const comparisonQuery = z.object({
  from: count.describe("A checkpoint, counted from 1, or 0 for the launch. By default the first checkpoint"),
  to: count.describe("A checkpoint that is no earlier. By default, the run as it stands now"),
  at: count.describe("In place of both: a checkpoint's record position, to compare it with the one before"),
});

/** Compares what a run had agreed to at two points. No checkpoint between them is read. */
export async function compareIntent(
  ctx: Context,
  actor: Actor,
  ref: string,
  input: unknown,
): Promise<IntentComparison> {
  const { db } = ctx;
  const run = await openRun(ctx.db, actor, ref, "runs.read");
  const asked = validate(comparisonQuery, input);
  const { goal: launched } = run.state;
  // Counted afresh, so that a run whose checkpoints were deleted still opens.
  const checkpoints = await checkpointsUpTo(db, run, run.chain.records);
  const to = asked.at === undefined ? (asked.to ?? null) : await checkpointsUpTo(db, run, asked.at);
  const from = asked.at === undefined ? (asked.from ?? Math.min(to ?? checkpoints, 1)) : Math.max((to ?? 0) - 1, 0);
  if (to !== null && to < from) throw new IntentlogError("invalid_request", "Put the earlier checkpoint first.");

  async function positionOf(number: number | null): Promise<number> {
    const position = number === null ? run.chain.records : number && (await positionOfCheckpoint(db, run, number));
    if (position !== undefined) return position;
    throw new IntentlogError(
      "not_found",
      `There is no checkpoint ${number}: this run has ${plural(checkpoints, "checkpoint")}.`,
    );
  }
  const [start, end] = await Promise.all([positionOf(from), positionOf(to)]);
  const [before, after, logged, amendment] = await Promise.all([
    intentAt(db, run, start),
    intentAt(db, run, end),
    loggedBetween(db, run, start, end),
    latestRecord(db, run.chain.id, "goal.amended", lte(records.position, end)),
  ]);

  const committed = after.intent.goal;
  const agreed = (amendment && isReadable(amendment) ? amendment.event.goal : null) ?? launched ?? committed;
  const hasDrifted = agreed?.digest !== committed?.digest;
  return viewTexts(ctx, run, {
    checkpoints,
    from,
    to,
    launched,
    committed,
    goalStanding: hasDrifted ? ("drifted" as const) : amendment ? ("amended" as const) : ("unchanged" as const),
    constraints: constraintFates(before.intent, logged, after.intent),
    assumptions: after.checkpoint?.event.assumptions ?? [],
    obligations: after.checkpoint?.event.obligations ?? [],
  });
}
