import { isIntentlogError } from "@/lib/core/errors";
import { type AgentEvent, agentEvent } from "@/lib/core/events/schema";
import { isJsonObject, type Json } from "@/lib/core/json/value";
import { validate } from "@/lib/core/validate";
import type { SourcedEvent } from "./chunks";
import { invalidFile } from "./file-errors";
import { respellTime } from "./source-values";

/** `message` is left out: Anthropic's replies have that type too. */
const OWN_TYPES = new Set<unknown>(
  agentEvent.options.map(({ shape }) => shape.type.value).filter((type) => type !== "message"),
);

export function isNativeEvent(value: Json): boolean {
  return isJsonObject(value) && (OWN_TYPES.has(value.type) || ("runId" in value && "type" in value));
}

function withTimesRespelled(value: Json): Json {
  if (!isJsonObject(value)) return value;
  const event = { ...value };
  for (const field of ["at", "expiresAt"]) {
    const time = event[field];
    if (typeof time === "string") event[field] = respellTime(time);
  }
  return event;
}

function parseEvent(value: Json, line: number): AgentEvent {
  try {
    return validate(agentEvent, withTimesRespelled(value));
  } catch (error) {
    throw isIntentlogError(error) ? invalidFile(`Not a valid event: ${error.message}`, line) : error;
  }
}

/** Passes intentlog's own events through, and closes the runs that the file leaves open. */
export class NativeReader {
  private readonly runs = new Map<string, { line: number; events: number; ended: boolean }>();

  read(value: Json, line: number): SourcedEvent {
    const event = parseEvent(value, line);
    const run = this.runs.get(event.runId) ?? { line, events: 0, ended: false };
    run.events++;
    run.ended ||= event.type === "run.ended";
    this.runs.set(event.runId, run);
    return { source: "native", line, event };
  }

  *end(): Generator<SourcedEvent> {
    for (const [runId, { line, events, ended }] of this.runs) {
      if (!ended)
        yield { source: "native", line, event: { type: "import.completed", runId, id: `import-end-${events}` } };
    }
  }
}
