import { ROOT_CONTEXT, trace } from "@opentelemetry/api";
import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, type ReadableSpan, type Span } from "@opentelemetry/sdk-trace-base";
import { sha256 } from "@/lib/server/crypto";
import { effectOf, STEPS_A_REQUEST, workloadRuns } from "./workload";

export const SERVICE = "bench";
/** Every step's span has a name that starts so. */
export const STEP_SPAN = "execute_tool";

/** The workload as traces: a span for each step, and a root for each run. */
export interface SpanWork {
  bodies: Buffer[];
  /** By trace id. */
  spanCounts: Map<string, number>;
}

export type SpanEncoder = (spans: ReadableSpan[]) => Buffer;

export const asOtlp: SpanEncoder = (spans) => Buffer.from(ProtobufTraceSerializer.serializeRequest(spans) ?? []);

/** The same runs, text and batches as `eventRequests` gives for this seed. */
export function spanRequests(encode: SpanEncoder, seed: number, total: number, stepsARun?: number): SpanWork {
  let ids = 0;
  const nextId = (digits: number): string => sha256(`${seed}-${++ids}`).slice(0, digits);
  const tracer = new BasicTracerProvider({
    resource: resourceFromAttributes({ "service.name": SERVICE }),
    idGenerator: { generateTraceId: () => nextId(32), generateSpanId: () => nextId(16) },
  }).getTracer(SERVICE);

  const work: SpanWork = { bodies: [], spanCounts: new Map() };
  const batch: Span[] = [];
  let made = 0;
  for (const { taskId, goal, length, steps } of workloadRuns(seed, total, stepsARun)) {
    const startMs = Date.now() - length - 1;
    const about = { "gen_ai.operation.name": "invoke_agent", "intentlog.task_id": taskId, "intentlog.goal": goal };
    const root = tracer.startSpan("invoke_agent", { attributes: about, startTime: startMs }) as Span;
    root.end(startMs + length + 1);
    work.spanCounts.set(root.spanContext().traceId, length + 1);
    const inRun = trace.setSpan(ROOT_CONTEXT, root);
    for (const { step, tool, args, result } of steps) {
      const attributes = {
        "gen_ai.operation.name": STEP_SPAN,
        "gen_ai.tool.name": tool,
        "gen_ai.tool.call.arguments": args,
        "gen_ai.tool.call.result": result,
        "intentlog.effect": effectOf(tool),
        "intentlog.policy.rule": effectOf(tool),
        "intentlog.policy.version": "1",
      };
      const span = tracer.startSpan(`${STEP_SPAN} ${tool}`, { attributes, startTime: startMs + step }, inRun) as Span;
      span.end(startMs + step + 1);
      batch.push(span, ...(step === length ? [root] : []));
      if (++made % STEPS_A_REQUEST === 0 || made === total) work.bodies.push(encode(batch.splice(0)));
    }
  }
  return work;
}
