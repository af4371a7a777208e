import { z } from "zod";
import { name } from "@/lib/core/events/fields";
import { chainRef } from "@/lib/core/ledger/record";
import type { RunState } from "@/lib/core/run/state";
import { validate } from "@/lib/core/validate";
import { findRun, openRun } from "@/lib/features/runs/find-run";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";

export const targetQuery = z.object({ runId: name });

export interface ResumeTarget extends Pick<RunState, "taskId" | "termination" | "successor" | "keyRunId"> {
  ref: string;
  epoch: number;
  /** The run id of its restart, which any client may have chosen. */
  successorRunId: string | null;
}

/** Lets a runtime that has only its run id, and only the ingest scope, find its run again. */
export async function findResumeTarget(ctx: Context, actor: Actor, input: unknown): Promise<ResumeTarget> {
  authorise(actor, "events.write");
  const ref = chainRef(actor.project, validate(targetQuery, input).runId, sha256);
  const { taskId, termination, successor, keyRunId, control } = (await openRun(ctx.db, actor, ref, "events.write"))
    .state;
  const restart = successor ? await findRun(ctx.db, successor) : undefined;
  return {
    ref,
    taskId,
    termination,
    successor,
    successorRunId: restart?.state.runId ?? null,
    keyRunId,
    epoch: control.epoch,
  };
}
