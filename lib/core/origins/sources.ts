import type { ContentRef } from "@/lib/core/content/ref";
import type { LedgerRecord } from "@/lib/core/ledger/record";
import type { SourceRef } from "./origin-index";

const TEXTUAL = /^(?:json$|text(?:$|\/)|application\/(?:[\w.-]+\+)?(?:json|xml|yaml)\b)/;
const RESULT_WITHOUT_CALL = '{"resultWithoutCall":';

function contentOf({ event }: LedgerRecord): ContentRef | undefined {
  if (event.type === "run.started" || event.type === "goal.amended") return event.goal;
  if (event.type === "run.described") return event.goal;
  if (event.type === "message") return event.role === "assistant" ? undefined : event.content;
  if (event.type === "step.result" || event.type === "effect.settled") return event.result;
  return event.type === "step" || event.type === "step.denied" ? event.args : undefined;
}

/** The text of a record that origins are worked out from: a source, or a call's arguments. */
export function tracedContent(record: LedgerRecord): ContentRef | undefined {
  const content = contentOf(record);
  // A bare digest has no type, and the run may hold its bytes from another record.
  return content?.digest && TEXTUAL.test(content.type ?? "text") ? content : undefined;
}

/** What kind of source a record is, given its traced content. */
export function sourceOf({ event, position }: LedgerRecord, { digest }: ContentRef, text: string): SourceRef {
  if ("step" in event) return { kind: "result", step: event.step, position, digest };
  if (event.type !== "message") return { kind: "goal", position, digest };
  // An importer keeps a result that answers no call as a system message. It is still a tool's word.
  if (event.role === "system" && text.startsWith(RESULT_WITHOUT_CALL)) return { kind: "result", position, digest };
  return { kind: "message", role: event.role, position, digest };
}
