import { formatTime } from "@/components/ui/time";
import type { ContentView } from "@/lib/core/content/ref";
import type { ShownRecord } from "./event-words";

/** A short value, a text to show in line, or content for a full viewer. What is absent is left out. */
type Facts = {
  values?: [string, string | number | undefined][];
  texts?: [string, ContentView | undefined][];
  contents?: [string, ContentView | undefined][];
};

const listed = (noun: string, notes: { id: string; text: ContentView }[] = []): [string, ContentView][] =>
  notes.map(({ id, text }) => [`${noun} ${id}`, text]);

const named = (noun: string, values: object = {}): [string, string][] =>
  Object.entries(values).map(([name, value]) => [`${noun} ${name}`, String(value)]);

/** What the side panel lists for each kind of event. */
export function eventFacts({ event }: ShownRecord): Facts {
  switch (event.type) {
    case "run.started":
    case "run.described":
      return {
        values: [
          ["Run id", "runId" in event ? event.runId : undefined],
          [event.inferred?.includes("taskId") ? "Task, inferred" : "Task", event.taskId],
          [event.inferred?.includes("agent") ? "Agent, inferred" : "Agent", event.agent],
          ["Model", event.model],
          ...named("Label", "labels" in event ? event.labels : {}),
        ],
        texts: [
          ["Acting for", event.principal?.clear],
          ...(event.subjects ?? []).map(({ clear }, index): [string, ContentView] => [`Subject ${index + 1}`, clear]),
        ],
        contents: [[event.inferred?.includes("goal") ? "Goal, inferred" : "Goal", event.goal]],
      };
    case "message":
      return { contents: [["Message", event.content]] };
    case "checkpoint":
      return {
        values: [
          ["Schema version", event.schemaVersion],
          ["Working set", event.workingSet?.join(", ")],
        ],
        texts: [
          ["Goal", event.goal],
          ...listed("Constraint", event.constraints),
          ...listed("Assumption", event.assumptions),
          ...listed("Obligation", event.obligations),
        ],
        contents: [["Cursor", event.cursor]],
      };
    case "goal.amended":
      return {
        texts: [
          ["By", event.by.clear],
          ["Reason", event.reason],
        ],
        contents: [["New goal", event.goal]],
      };
    case "constraint.accepted":
      return { contents: [["Constraint", event.text]] };
    case "constraint.released":
      return { contents: [["Reason", event.text]] };
    case "authority.used":
      return { values: [["Expires", event.expiresAt && formatTime(event.expiresAt)]] };
    case "replan":
      return { contents: [["Reason", event.reason]] };
    case "effect.settled":
      return { contents: [["Result", event.result]] };
    case "run.halted":
    case "resume.decided":
      return { contents: [["Reason", event.note]] };
    case "resume.requested":
      return {
        values: [
          ["Concerns", [...new Set(event.reasons.map(({ subject }) => subject))].join(", ")],
          ["Approvals needed", event.approvalsNeeded || undefined],
          ["Expires", formatTime(event.expiresAt)],
          ["Model", event.model],
          ["Policy version", event.policyVersion],
        ],
        texts: [["Goal", event.goal], ...listed("Constraint", event.constraints)],
      };
    case "resume.claimed":
      return {
        values: [
          ["Epoch", event.newEpoch],
          ["To fetch again", event.refetch.map(({ step, tool }) => `step ${step} (${tool})`).join(", ")],
        ],
      };
    case "run.ended":
      return { values: [["Last step, by the executor", event.steps]] };
    case "import.completed":
      return {
        values: named("Source's score", event.scores),
        contents: [["The source's account of a failure", event.reason]],
      };
    default:
      return {};
  }
}
