import { z } from "zod";
import type { Db } from "@/db/database";
import { IntentlogError, isIntentlogError } from "@/lib/core/errors";
import { name } from "@/lib/core/events/fields";
import type { EventOf } from "@/lib/core/events/recorded";
import type { RecordOf } from "@/lib/core/ledger/record";
import type { Claim } from "@/lib/core/resume/api";
import { debtsOf, type GateInput, type GateResult } from "@/lib/core/resume/gate";
import { type RequestState, whyNot } from "@/lib/core/resume/request";
import type { RunState } from "@/lib/core/run/state";
import { validate } from "@/lib/core/validate";
import { appendToRun } from "@/lib/features/append/append-locked";
import { preparerFor } from "@/lib/features/content/preparer";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { amendmentsFor } from "./amendments";
import { nextEventId, openRequest, pickRequest, statesIn } from "./find-request";
import { handOver } from "./hand-over";
import { Lineage } from "./lineage";
import { recheck } from "./recheck";

export const claimRequest = z.strictObject({ claimId: name });

/** Debts from an earlier claim stay owed: resuming twice is no way round a replan. */
function termsOf({
  reasons,
  input,
}: GateResult & { input: GateInput }): Pick<EventOf<"resume.claimed">, "newEpoch" | "nextStep" | "owes" | "refetch"> {
  const { control, lastStep } = input.run.state as RunState;
  const stale = input.run.workingSet.staleAt(input.nowMs, input.defaultHalfLifeSeconds);
  const refetch = [
    ...control.refetch,
    ...stale.map(({ step, tool, args }) => ({ step, tool, argsDigest: args.digest })),
  ];
  return {
    newEpoch: control.epoch + 1,
    nextStep: lastStep + 1,
    owes: [...new Set([...debtsOf(reasons), ...control.owes])],
    refetch: [...new Map(refetch.map((owed) => [owed.step, owed])).values()],
  };
}

function refuseUnclaimable(request: RequestState): void {
  const refusal = whyNot("claim", request);
  const { status, verdict, reasons } = request;
  if (refusal) throw new IntentlogError("not_claimable", refusal, { resumeStatus: status, verdict, reasons });
}

async function claimLocked(
  ctx: Context,
  tx: Db,
  actor: Actor,
  lineage: Lineage,
  { id, claimId }: { id: string; claimId: string },
): Promise<RecordOf<"resume.claimed"> | IntentlogError> {
  await lineage.lock(tx);
  const { run } = lineage;
  const request = pickRequest(run, statesIn(ctx, run, lineage.history.resumes), id);
  if (request.claim?.event.claimId === claimId) return request.claim;
  refuseUnclaimable(request);
  const now = await recheck(ctx, tx, actor, lineage, request);
  if (isIntentlogError(now)) return now;

  const preparer = preparerFor(ctx, run.chain.project);
  const amendments = await amendmentsFor(ctx, tx, run, request, now.input, preparer);
  const claimed = {
    type: "resume.claimed",
    id: nextEventId(run, "claim"),
    request: request.record.event.id,
    claimId,
    ...termsOf(now),
  } as const;
  const { draft } = await appendToRun(ctx, tx, actor, run, [...amendments, claimed], preparer.bodies);
  return draft.added.at(-1)?.record as RecordOf<"resume.claimed">;
}

/** Takes the run over. There is one winner, and the same `claimId` gets the same answer again. */
export async function claimResume(ctx: Context, actor: Actor, id: string, input: unknown): Promise<Claim> {
  const { run, request } = await openRequest(ctx, actor, id, "events.write");
  const { claimId } = validate(claimRequest, input);
  if (request.claim?.event.claimId === claimId) {
    return handOver(ctx, await Lineage.read(ctx, run, { upTo: request.claim.position }), request.claim);
  }
  refuseUnclaimable(request);

  const lineage = await Lineage.read(ctx, run, { verify: true });
  const claim = await ledgerTransaction(ctx, (tx) => claimLocked(ctx, tx, actor, lineage, { id, claimId }));
  if (isIntentlogError(claim)) throw claim;
  return handOver(ctx, lineage, claim);
}
