import type { Identity } from "@/lib/core/content/ref";
import { IntentlogError } from "@/lib/core/errors";
import type { PreparedEvent } from "@/lib/core/events/prepare";
import type { EventOf, RunEvent } from "@/lib/core/events/recorded";
import type { RunState } from "@/lib/core/run/state";
import type { Decision } from "./decide";
import { recordResult } from "./decide-result";
import { type AppendEnvironment, RunDraft, type RunLedger } from "./run-draft";
import { isSameEvent } from "./same-event";

/** Starts the id that the client's and the server's span of one call share. Their times differ, and that is no change. */
export const MCP_CALL = "mcp-";

type Description = EventOf<"run.described">;

/** The part of a description that the run lacks, or has only inferred. */
function newsIn(draft: RunDraft, state: RunState, told: Description): Description | undefined {
  const start = draft.known.withId("start")?.event as EventOf<"run.started"> | undefined;
  const isNews = (field: "goal" | "taskId" | "agent", isLacking: boolean): boolean =>
    isLacking || (state.inferred.includes(field) && !told.inferred?.includes(field));
  const isNew = ({ hash }: Identity): boolean => !start?.subjects?.some((subject) => subject.hash === hash);
  const subjects = told.subjects?.filter(isNew);
  const hasNoTask = state.taskId === state.runId && told.taskId !== state.runId;
  const news = {
    goal: isNews("goal", !state.goal) ? told.goal : undefined,
    taskId: isNews("taskId", hasNoTask) ? told.taskId : undefined,
    agent: isNews("agent", !state.agent) ? told.agent : undefined,
    model: state.model ? undefined : told.model,
    principal: start?.principal ? undefined : told.principal,
    subjects: subjects?.length ? subjects : undefined,
  };
  if (!Object.values(news).some(Boolean)) return undefined;
  return { type: told.type, id: told.id, ...news, inferred: told.inferred?.filter((field) => news[field]) };
}

function addNew(draft: RunDraft, state: RunState, event: RunEvent): void {
  if (event.type === "step") draft.add({ ...event, step: state.lastStep + 1 });
  else if (event.type === "step.result") {
    const call = draft.known.withId(event.id.replace(/:result$/, ""))?.event as EventOf<"step">;
    recordResult(draft, state, { ...event, step: call.step });
  } else if (event.type === "run.described") {
    const news = newsIn(draft, state, event);
    if (news) draft.add(news);
  } else if (event.type === "run.ended") {
    if (!state.termination) draft.add({ ...event, steps: state.lastStep });
  } else if (event.type !== "import.completed" || !state.sealed || event.reason) draft.add(event);
}

/**
 * Decides what spans add to their trace's run. They come late, twice and in any order, and have no step numbers,
 * so steps are numbered as they are stored, and no span can have another refused. It needs every stored record that
 * shares an id with one of the events.
 */
export function decideSpans(run: RunLedger, events: readonly PreparedEvent[], env: AppendEnvironment): Decision {
  const draft = new RunDraft(run, env);
  const isOthers = run.state && run.state.source !== "otlp";
  const error =
    events[0]?.barred ??
    (isOthers ? new IntentlogError("conflict", "A run that is not made of spans has this trace's run id.") : undefined);
  if (error) return { draft, steps: [], refusal: { error, eventId: events[0]?.event.id ?? "" } };

  const changedSpans = new Set<string>();
  for (const { event } of events) {
    const stored = draft.known.withId(event.id)?.event;
    if (!draft.state) {
      if (event.type === "run.started") draft.add(event);
    } else if (!stored) addNew(draft, draft.state, event);
    else if ("step" in event && "step" in stored && !isSameEvent(stored, { ...event, step: stored.step })) {
      if (!event.id.startsWith(MCP_CALL)) changedSpans.add(event.id.replace(/:result$/, ""));
    }
  }
  return { draft, steps: [], changedSpans: [...changedSpans] };
}
