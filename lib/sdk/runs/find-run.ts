import { IntentlogError, isIntentlogError } from "@/lib/core/errors";
import type { RunState } from "@/lib/core/run/state";
import { checkName } from "@/lib/sdk/calls/checks";
import { ask, type Link } from "@/lib/sdk/wire/link";

export interface Target extends Pick<RunState, "taskId" | "termination"> {
  ref: string;
  runId: string;
  successorRunId: string | null;
}

/** `order-7`, then `order-7~2`: two workers that restart one run agree on its successor. */
export function successorId(runId: string): string {
  const [, base = runId, count = "1"] = /^(.*)~(\d{1,3})$/s.exec(runId) ?? [];
  return `${base}~${Number(count) + 1}`;
}

async function lookUp(link: Link, runId: string): Promise<Target | undefined> {
  checkName("A run's id", runId);
  try {
    const { body } = await ask<Omit<Target, "runId">>(link, "GET", `/resume-target?runId=${encodeURIComponent(runId)}`);
    return { ...body, runId };
  } catch (error) {
    if (isIntentlogError(error, "not_found")) return undefined;
    throw error;
  }
}

/** The run's latest restart. */
export async function findRun(link: Link, runId: string): Promise<Target | undefined> {
  const target = await lookUp(link, runId);
  return target?.successorRunId ? findRun(link, target.successorRunId) : target;
}

export async function mustFindRun(link: Link, runId: string): Promise<Target> {
  const target = await findRun(link, runId);
  if (!target) throw new IntentlogError("not_found", "This project has no run with that id.");
  return target;
}
