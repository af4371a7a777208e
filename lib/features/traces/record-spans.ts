import { IntentlogError } from "@/lib/core/errors";
import type { Json } from "@/lib/core/json/value";
import { LIMITS } from "@/lib/core/limits";
import { submitEvents } from "@/lib/features/ingest/submit-events";
import { BAD_IDS, readSpans } from "@/lib/importers/otlp/spans";
import { type Trace, tracesOf } from "@/lib/importers/otlp/trace-events";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";

const CAUSES_LISTED = 5;

export const CHANGED_SPAN = "A span with this id is already recorded with other content. The first one stands";

/** OTLP's answer. With no span rejected, its message is a warning. */
export interface ExportAnswer {
  partialSuccess?: { rejectedSpans: number; errorMessage: string };
}

interface Rejection {
  spans: number;
  cause: string;
}

async function storeTrace(ctx: Context, actor: Actor, { agentSpans, batches }: Trace): Promise<Rejection[]> {
  const decisions = (await Promise.all(batches.map((events) => submitEvents(ctx, actor, events, "otlp")))).flat();
  const refusal = decisions.find((decision) => decision.refusal)?.refusal;
  if (refusal) return [{ spans: agentSpans, cause: refusal.error.message.replace(/\.$/, "") }];
  return decisions.map(({ changedSpans = [] }) => ({ spans: changedSpans.length, cause: CHANGED_SPAN }));
}

/** Records the spans of an export request, which is read only once the caller may write. They are then durable. */
export async function recordSpans(ctx: Context, actor: Actor, read: () => Promise<Json>): Promise<ExportAnswer> {
  authorise(actor, "events.write");
  const { spans, unnamed } = readSpans(await read());
  if (spans.length > LIMITS.spansPerRequest) {
    const most = LIMITS.spansPerRequest.toLocaleString("en-US");
    throw new IntentlogError("too_large", `The request has more than ${most} spans. Export smaller batches.`);
  }
  const traces = tracesOf(spans, sha256);
  const stored = await Promise.all(traces.map((trace) => storeTrace(ctx, actor, trace)));

  const rejections = [{ spans: unnamed, cause: BAD_IDS }, ...stored.flat()].filter(({ spans }) => spans > 0);
  const warnings = traces.flatMap((trace) => trace.warnings);
  const causes = [...new Set([...rejections.map(({ cause }) => cause), ...warnings])].slice(0, CAUSES_LISTED);
  if (causes.length === 0) return {};
  const rejectedSpans = rejections.reduce((sum, { spans }) => sum + spans, 0);
  return { partialSuccess: { rejectedSpans, errorMessage: `${causes.join(". ")}.` } };
}
