import type { ContentRef } from "@/lib/core/content/ref";
import type { EventType } from "@/lib/core/events/recorded";
import type { ImportSource, Termination } from "@/lib/core/events/schema";
import type { LedgerRecord, RecordOf } from "@/lib/core/ledger/record";
import { initialControl, nextControl, type RunControl } from "./control";
import { fillGap, type Gap } from "./gaps";
import { addMark, EMPTY_MINIMAP, type Mark, type Minimap } from "./minimap";
import { isFinal } from "./result";

/** All that a run's records add up to, in a size that does not grow with the run. Verification folds it again. */
export interface RunState {
  runId: string;
  taskId: string;
  agent: string | null;
  model: string | null;
  labels: Record<string, string | number | boolean>;
  /** Set where the run was reconstructed from a file, and not recorded as it ran. */
  source: ImportSource | null;
  goal: ContentRef | null;
  inferred: string[];
  parentRunId: string | null;
  restartOf: string | null;
  successor: string | null;
  keyRunId: string;
  ancestors: string[];
  startedAt: string;
  /** When the executor was last heard from. */
  lastHeardAt: string;
  /** Rows of the timeline. */
  entries: number;
  lastStep: number;
  calls: number;
  /** Calls that have a result. */
  answered: number;
  replays: number;
  denials: number;
  errors: number;
  checkpoints: number;
  gaps: Gap[];
  minimap: Minimap;
  /** Each tool with the position of its first result. */
  resultTools: [tool: string, position: number][];
  scores: Record<string, number>;
  termination: Termination | null;
  sealed: boolean;
  control: RunControl;
}

/** A result or a late dispatch shows in its step's row. Every other record has a row of its own. */
export const isEntry = (type: EventType): boolean => type !== "step.result" && type !== "step.dispatched";

export const isSeam = (type: EventType): boolean =>
  type.startsWith("resume.") || type === "run.halted" || type === "run.restarted";

export function initialState({ event, receivedAt, server }: RecordOf<"run.started">): RunState {
  return {
    runId: event.runId,
    taskId: event.taskId,
    agent: event.agent ?? null,
    model: event.model ?? null,
    labels: event.labels ?? {},
    source: server?.source ?? null,
    goal: event.goal ?? null,
    inferred: event.inferred ?? [],
    parentRunId: event.parentRunId ?? null,
    restartOf: event.restartOf ?? null,
    successor: null,
    keyRunId: server?.inherits?.keyRunId ?? event.runId,
    ancestors: server?.inherits?.ancestors ?? [],
    startedAt: receivedAt,
    lastHeardAt: receivedAt,
    entries: 1,
    lastStep: 0,
    calls: 0,
    answered: 0,
    replays: 0,
    denials: 0,
    errors: 0,
    checkpoints: 0,
    gaps: [],
    minimap: EMPTY_MINIMAP,
    resultTools: [],
    scores: {},
    termination: null,
    sealed: false,
    control: initialControl(server?.inherits),
  };
}

function markOf({ event, server }: LedgerRecord): Mark | undefined {
  if (event.type === "step") return server?.action === "in_doubt" ? "doubt" : undefined;
  if ("status" in event) return event.status === "error" ? "error" : event.status === "unknown" ? "doubt" : undefined;
  if (event.type === "step.denied") return "denied";
  if (event.type === "checkpoint") return "checkpoint";
  if (event.type === "goal.amended" || event.type === "constraint.released" || event.type === "replan") return "intent";
  return isSeam(event.type) ? "seam" : undefined;
}

/** Notes that the executor has got as far as `step`, and that the steps up to `missingTo` never came. */
function reach(state: RunState, step: number, missingTo: number): void {
  if (missingTo > state.lastStep) {
    state.gaps = [...state.gaps, { from: state.lastStep + 1, to: missingTo, entry: state.entries }];
  }
  state.lastStep = Math.max(state.lastStep, step);
}

/** Adds a record to the state, in place. Nested values are replaced, so a shallow copy protects an earlier state. */
export function applyRecord(state: RunState, record: LedgerRecord): void {
  const { event, server } = record;
  switch (event.type) {
    case "step":
    case "step.denied":
      if (event.step <= state.lastStep) state.gaps = fillGap(state.gaps, event.step);
      reach(state, event.step, event.step - 1);
      state[event.type === "step" ? "calls" : "denials"]++;
      if (server?.action === "replay") state.replays++;
      break;
    case "step.result":
    case "effect.settled":
      if (!server?.prior) state.answered++;
      if (event.status === "error" && !isFinal(server?.prior)) state.errors++;
      if (server?.firstOfTool !== undefined) {
        state.resultTools = [...state.resultTools, [server.firstOfTool, record.position]];
      }
      break;
    case "run.described":
      state.taskId = event.taskId ?? state.taskId;
      state.goal = event.goal ?? state.goal;
      state.agent = event.agent ?? state.agent;
      state.model = event.model ?? state.model;
      state.inferred = [...state.inferred.filter((field) => !event[field as "goal"]), ...(event.inferred ?? [])];
      break;
    case "checkpoint":
      state.checkpoints++;
      break;
    case "run.restarted":
      state.successor = event.successor;
      break;
    case "run.ended":
      reach(state, event.steps, event.steps);
      state.termination = event.reason;
      state.sealed = true;
      break;
    case "import.completed":
      state.scores = { ...state.scores, ...event.scores };
      state.sealed = true;
      break;
  }
  const mark = markOf(record);
  if (mark) state.minimap = addMark(state.minimap, "step" in event ? event.step : state.lastStep, mark);
  if (isEntry(event.type)) state.entries++;
  if (!isSeam(event.type) || event.type === "resume.claimed") state.lastHeardAt = record.receivedAt;
  state.control = nextControl(state.control, record);
}

export function toolsBefore(state: Pick<RunState, "resultTools"> | null, position: number): string[] {
  return state?.resultTools.filter(([, first]) => first < position).map(([tool]) => tool) ?? [];
}
