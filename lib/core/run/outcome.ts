import type { Termination } from "@/lib/core/events/schema";
import type { Block } from "./control";
import type { RunState } from "./state";

/** A run with no terminal record has stopped reporting once it has been silent this long. */
export const SILENCE_MS = 10 * 60_000;

export type Outcome =
  | Termination
  | "running"
  | "stopped_reporting"
  | "halted"
  | "waiting"
  | "resume_refused"
  | "restart_required"
  | "not_recorded";

export const OUTCOMES = [
  "completed",
  "running",
  "waiting",
  "halted",
  "resume_refused",
  "restart_required",
  "stopped_reporting",
  "error",
  "timeout",
  "budget_exhausted",
  "policy_denied",
  "cancelled",
  "superseded",
  "not_recorded",
] as const satisfies readonly Outcome[];

export const INTEGRITIES = ["verified", "intact", "broken", "unchecked"] as const;

export type Integrity = (typeof INTEGRITIES)[number];

/** The blocks under which a run waits for nobody, because its request has had its answer. */
export const TURNED_DOWN: Partial<Record<Block, Outcome>> = {
  resume_refused: "resume_refused",
  resume_rejected: "resume_refused",
  restart_required: "restart_required",
};

/** The outcome that is stored. `outcomeAt` tells apart the runs that have gone silent, or were turned down. */
export function recordedOutcome({ termination, source, control }: RunState): Outcome {
  if (termination) return termination;
  if (source) return "not_recorded";
  if (control.block) return control.block === "halted" ? "halted" : "waiting";
  return "running";
}

/** The stored outcome of the runs that `outcomeAt` gives this one. */
export function storedAs(outcome: Outcome): Outcome {
  if (outcome === "stopped_reporting") return "running";
  return Object.values(TURNED_DOWN).includes(outcome) ? "waiting" : outcome;
}

export function outcomeAt(state: RunState, nowMs: number): Outcome {
  const outcome = recordedOutcome(state);
  if (outcome === "waiting") return TURNED_DOWN[state.control.block as Block] ?? outcome;
  return outcome === "running" && nowMs - Date.parse(state.lastHeardAt) > SILENCE_MS ? "stopped_reporting" : outcome;
}

/** In a transcript, a call with no result never ran. A recorded step was durable before dispatch, so it may have. */
export const stepCount = (state: RunState): number => (state.source ? state.answered : state.calls);
