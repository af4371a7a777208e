import type { StepAnswer } from "@/lib/core/effects/answer";
import { type IntentlogError, isIntentlogError } from "@/lib/core/errors";
import type { PreparedEvent } from "@/lib/core/events/prepare";
import { isRecordOf } from "@/lib/core/ledger/record";
import { LIMITS } from "@/lib/core/limits";
import { admitReplan, admitStepNumber, admitWorker, refuse } from "./admit";
import { recordResult } from "./decide-result";
import { decideSpans } from "./decide-spans";
import { answerResend, keyOf, recordStep } from "./decide-step";
import { inheritanceFrom } from "./restart";
import { type AppendEnvironment, RunDraft, type RunLedger } from "./run-draft";
import { isSameEvent, isSameInFile } from "./same-event";
import { SERVER_ID_PREFIX } from "./server-event-id";

export interface Decision {
  draft: RunDraft;
  steps: StepAnswer[];
  refusal?: { error: IntentlogError; eventId: string };
  /** Spans that were left out, because their ids are stored with other content. */
  changedSpans?: string[];
}

function decideResend(draft: RunDraft, { event }: PreparedEvent): StepAnswer | undefined {
  const { state } = draft;
  const stored = draft.known.withId(event.id);
  if (!stored || !state) return undefined;
  if (!(draft.env.source ? isSameInFile : isSameEvent)(stored.event, event)) {
    refuse("event_conflict", `This event id is already recorded, at position ${stored.position}, with another body.`);
  }
  const asksForAnswer = isRecordOf(stored, "step") && !state.source && !draft.env.source;
  return asksForAnswer ? answerResend(draft, state, stored) : undefined;
}

function decideNew(draft: RunDraft, prepared: PreparedEvent, predecessor?: RunLedger): StepAnswer | undefined {
  const { event } = prepared;
  const { state, env } = draft;
  if (event.type === "run.started") {
    if (state) refuse("run_already_started", "This run has already started. Give a new run its own runId.");
    draft.add(event, event.restartOf && !env.source ? { inherits: inheritanceFrom(predecessor) } : {});
    return undefined;
  }
  if (!state) refuse("run_not_started", "A run's first event must be run.started.");

  const isLive = !state.source;
  if (isLive && env.source) {
    // An import closes only what it opened, and a file is no executor: it can hold no step of a live run.
    if (event.type === "import.completed") return undefined;
    if (event.type !== "step.result")
      refuse("conflict", "This run is being recorded live, so a file cannot add to it.");
  }
  if (!isLive && !env.source && !event.id.startsWith(SERVER_ID_PREFIX)) {
    refuse("run_ended", "This run was reconstructed from a file. Give a live run its own runId.");
  }

  // The server's own events have passed their feature's checks, and a result is always kept: it settles doubt.
  if (isLive && event.type !== "step.result" && !event.id.startsWith(SERVER_ID_PREFIX)) {
    admitWorker(state, event);
    if (state.termination && event.type !== "effect.settled") refuse("run_ended", "This run has ended and is sealed.");
    if (event.type === "replan") admitReplan(state, event);
  }
  if (event.type === "run.ended" && state.termination) refuse("run_ended", "This run has already ended.");
  if (event.type === "step" || event.type === "step.denied") admitStepNumber(state, event.step);

  let answer: StepAnswer | undefined;
  if (event.type === "step.result" || event.type === "effect.settled") recordResult(draft, state, event);
  else if (event.type !== "step" || !isLive) draft.add(event);
  else answer = recordStep(draft, state, event, keyOf(prepared, state.keyRunId, env.sha256));
  if (state.gaps.length > LIMITS.gaps && event.type !== "run.ended" && event.type !== "step.result") {
    refuse("too_large", `This run has more than ${LIMITS.gaps} gaps in its step numbers. Number steps 1, 2, 3.`);
  }
  return answer;
}

/** Applies an event, and gives the refusal if there is one. */
function attempt(decision: Decision, prepared: PreparedEvent, predecessor?: RunLedger): Decision["refusal"] {
  const { draft } = decision;
  try {
    if (prepared.barred) throw prepared.barred;
    const isResend = draft.known.withId(prepared.event.id) !== undefined;
    const answer = isResend ? decideResend(draft, prepared) : decideNew(draft, prepared, predecessor);
    if (answer) decision.steps.push(answer);
    return undefined;
  } catch (error) {
    if (!isIntentlogError(error)) throw error;
    return { error, eventId: prepared.event.id };
  }
}

/**
 * Decides what a batch adds to one run: all of its events or none.
 * Results of steps that are already recorded are kept even from a refused batch.
 */
export function decide(
  run: RunLedger,
  events: readonly PreparedEvent[],
  env: AppendEnvironment,
  predecessor?: RunLedger,
): Decision {
  if (env.source === "otlp") return decideSpans(run, events, env);
  const whole: Decision = { draft: new RunDraft(run, env), steps: [] };
  for (const prepared of events) {
    const refusal = attempt(whole, prepared, predecessor);
    if (!refusal) continue;

    const resultsOnly: Decision = { draft: new RunDraft(run, env), steps: [], refusal };
    // A result that follows a refused step is about that step, not about an older one with its number.
    const refusedSteps = new Set<number>();
    for (const later of events) {
      const { event } = later;
      if (event.type === "step" && !run.known.withId(event.id)) refusedSteps.add(event.step);
      if (event.type === "step.result" && !refusedSteps.has(event.step)) attempt(resultsOnly, later);
    }
    return resultsOnly;
  }
  return whole;
}
