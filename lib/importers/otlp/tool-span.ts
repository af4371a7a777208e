import { z } from "zod";
import { NO_DIGEST } from "@/lib/core/content/ref";
import { type Content, cost } from "@/lib/core/events/fields";
import type { ImportedEvent } from "@/lib/core/events/schema";
import type { Json } from "@/lib/core/json/value";
import { LIMITS } from "@/lib/core/limits";
import { contentOf, keywordOf, nameOf, readsAsError } from "@/lib/importers/source-values";
import { firstOf } from "./attributes";
import type { OwnAttributes } from "./own-attributes";
import { instantOf, type Span } from "./spans";

// Each list has the GenAI conventions first, then OpenInference, the AI SDK and OpenLLMetry.
const MARKS = [
  ["gen_ai.operation.name", "execute_tool"],
  ["openinference.span.kind", "tool"],
  ["ai.operationId", "ai.toolcall"],
  ["traceloop.span.kind", "tool"],
] as const;
const NAME = ["gen_ai.tool.name", "tool.name", "ai.toolCall.name", "traceloop.entity.name"];
const ARGUMENTS = ["gen_ai.tool.call.arguments", "input.value", "ai.toolCall.args", "traceloop.entity.input"];
const RESULT = ["gen_ai.tool.call.result", "output.value", "ai.toolCall.result", "traceloop.entity.output"];

/** The ledger numbers a span's step when it stores it. No stored step has this number, so none is looked up for it. */
const UNNUMBERED = LIMITS.stepNumber;
const effect = z.enum(["read", "write"]);

export const isToolSpan = ({ attributes }: Span): boolean =>
  MARKS.some(([key, value]) => keywordOf(attributes.get(key)) === value);

const inEvent = ({ events }: Span, event: string, key: string): Json | undefined =>
  events.find(({ name }) => name === event)?.attributes.get(key);

export const hasFailed = ({ status, attributes }: Span): boolean =>
  status === "error" || attributes.has("error.type") || attributes.get("gen_ai.tool.status") === "error";

export const failureOf = (span: Span): Json | undefined =>
  span.statusMessage ?? inEvent(span, "exception", "exception.message") ?? span.attributes.get("error.type");

const orNotRecorded = (body: Json | undefined): Content =>
  body === undefined ? { digest: NO_DIGEST, size: 0 } : contentOf(body);

function policyOf(span: Span, own: OwnAttributes): { rule: string; version: string; set?: string } | undefined {
  const rule = nameOf(own.get(span, "policy.rule"));
  if (!rule) return undefined;
  const version = nameOf(own.get(span, "policy.version"));
  if (version) return { rule, version, set: nameOf(own.get(span, "policy.set")) };
  own.warnings.add("intentlog.policy.rule was left out: it needs intentlog.policy.version");
  return undefined;
}

export const toolOf = ({ attributes, name }: Span): string =>
  nameOf(firstOf(attributes, ...NAME), name.replace(/^execute_tool /, "")) ?? "(unnamed)";

export const argumentsOf = (span: Span): Json | undefined =>
  firstOf(span.attributes, ...ARGUMENTS) ?? inEvent(span, "gen_ai.tool.message", "content");

export const outputOf = (span: Span): Json | undefined =>
  firstOf(span.attributes, ...RESULT) ?? inEvent(span, "gen_ai.choice", "message");

export function callOf(span: Span, id: string, runId: string, own: OwnAttributes): ImportedEvent {
  const observation = own.get(span, "observation");
  return {
    type: "step",
    runId,
    id,
    at: instantOf(span.start),
    step: UNNUMBERED,
    tool: toolOf(span),
    args: orNotRecorded(argumentsOf(span)),
    observation: observation === undefined ? undefined : contentOf(observation),
    policy: policyOf(span, own),
    effect: own.checked(span, "effect", effect),
  };
}

export function resultOf(span: Span, id: string, runId: string, own: OwnAttributes): ImportedEvent {
  const output = outputOf(span);
  const failed = hasFailed(span);
  const looksFailed = !failed && span.status === "unset" && readsAsError(output);
  return {
    type: "step.result",
    runId,
    id: `${id}:result`,
    at: instantOf(span.end),
    step: UNNUMBERED,
    status: failed || looksFailed ? "error" : "ok",
    result: orNotRecorded(output ?? (failed ? failureOf(span) : undefined)),
    cost: own.checked(span, "cost", cost),
    inferred: looksFailed ? ["status"] : undefined,
  };
}
