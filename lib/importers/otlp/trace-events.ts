import { z } from "zod";
import type { Sha256 } from "@/lib/core/crypto";
import { type ImportedEvent, TERMINATIONS } from "@/lib/core/events/schema";
import { shortHash } from "@/lib/importers/run-id";
import { contentOf } from "@/lib/importers/source-values";
import { describeRun } from "./describe-run";
import { joinBothEnds, stepNamer } from "./mcp-calls";
import { inputsOf, repliesOf, type Said } from "./messages";
import { isAgentSpan, OwnAttributes } from "./own-attributes";
import { instantOf, type Span } from "./spans";
import { callOf, failureOf, isToolSpan, resultOf } from "./tool-span";

const BATCH_EVENTS = 2_000;
const termination = z.enum(TERMINATIONS);

export interface Trace {
  traceId: string;
  runId: string;
  /** How many of its spans are about an agent. With none, it can only seal a run that is already there. */
  agentSpans: number;
  /** In order. Each can be stored without the others. */
  batches: ImportedEvent[][];
  warnings: string[];
}

interface Timed {
  time: bigint;
  event: ImportedEvent;
}

/** Seals a trace's run, unless it is sealed. */
export const sealOf = (runId: string): ImportedEvent => ({ type: "import.completed", runId, id: "end" });

function endingOf(root: Span, runId: string, own: OwnAttributes): ImportedEvent[] {
  const failed = root.status === "error" && isAgentSpan(root) && !isToolSpan(root);
  const reason = own.checked(root, "termination", termination) ?? (failed ? "error" : undefined);
  const failure = failed ? failureOf(root) : undefined;
  const at = instantOf(root.end);
  return [
    ...(reason ? [{ type: "run.ended", runId, id: `${root.id}:ended`, at, reason, steps: 0 } as const] : []),
    { type: "import.completed", runId, id: `${root.id}:end`, at, reason: failure ? contentOf(failure) : undefined },
  ];
}

/** A result is stored with its call, so a batch is cut only where no call is open. */
function cut(events: readonly ImportedEvent[], opening: ImportedEvent[]): ImportedEvent[][] {
  const batches = [opening];
  let open = 0;
  for (const event of events) {
    if (open === 0 && (batches.at(-1)?.length ?? 0) >= BATCH_EVENTS) batches.push(opening.slice(0, 1));
    batches.at(-1)?.push(event);
    open += event.type === "step" ? 1 : event.type === "step.result" ? -1 : 0;
  }
  return batches;
}

function traceOf(traceId: string, all: Span[], sha256: Sha256): Trace {
  const own = new OwnAttributes();
  const runId = `trace-${traceId}`;
  const spans = joinBothEnds(all.filter(isAgentSpan).sort((a, b) => Number(a.start - b.start)));
  const stepIdOf = stepNamer(own, sha256);
  const timed: Timed[] = [];
  const messageIds = new Set<string>();
  let firstUserText: string | undefined;

  // Every call to a model repeats the conversation. A message is known by its words, and by how often they came before.
  function say(messages: Said[], time: bigint): void {
    const repeats = new Map<string, number>();
    for (const { role, text } of messages) {
      const words = `${role}-${shortHash(text, sha256)}`;
      const id = `${words}-${repeats.set(words, (repeats.get(words) ?? 0) + 1).get(words)}`;
      if (role === "user") firstUserText ??= text;
      if (messageIds.has(id)) continue;
      messageIds.add(id);
      timed.push({ time, event: { type: "message", runId, id, role, content: contentOf(text) } });
    }
  }

  for (const span of spans) {
    // Whatever its clock says, a span does not end before it starts.
    const endsInTime = span.end >= span.start;
    const end = endsInTime ? span.end : span.start;
    if (isToolSpan(span)) {
      const id = stepIdOf(span);
      timed.push({ time: span.start, event: callOf(span, id, runId, own) });
      timed.push({ time: end, event: resultOf(span, id, runId, own) });
    } else {
      say(inputsOf(span), span.start);
      say(repliesOf(span), end);
    }
  }
  const events = [
    ...timed.sort((a, b) => Number(a.time - b.time)).map(({ event }) => event),
    ...all.filter(({ isRoot }) => isRoot).flatMap((root) => endingOf(root, runId, own)),
  ];
  const opening = spans.length > 0 ? describeRun(spans as [Span, ...Span[]], runId, firstUserText, own, sha256) : [];
  const batches = opening.length + events.length > 0 ? cut(events, opening) : [];
  return { traceId, runId, agentSpans: spans.length, batches, warnings: [...own.warnings] };
}

/** The events for some spans. Each trace is a run. */
export function tracesOf(spans: readonly Span[], sha256: Sha256): Trace[] {
  const byTrace = new Map<string, Span[]>();
  for (const span of spans) if (!byTrace.get(span.traceId)?.push(span)) byTrace.set(span.traceId, [span]);
  return [...byTrace].map(([traceId, ofTrace]) => traceOf(traceId, ofTrace, sha256));
}
