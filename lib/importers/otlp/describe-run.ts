import type { Sha256 } from "@/lib/core/crypto";
import type { ImportedEvent } from "@/lib/core/events/schema";
import type { Json } from "@/lib/core/json/value";
import { LIMITS } from "@/lib/core/limits";
import { partsOf } from "@/lib/importers/message-parts";
import { shortHash } from "@/lib/importers/run-id";
import { contentOf, labelsOf, nameOf } from "@/lib/importers/source-values";
import { firstOf } from "./attributes";
import type { OwnAttributes } from "./own-attributes";
import { instantOf, type Span } from "./spans";

const SESSION = ["gen_ai.conversation.id", "session.id"];
const AGENT = ["gen_ai.agent.name", "agent.name", "ai.telemetry.functionId", "traceloop.workflow.name"];
const MODEL = ["gen_ai.request.model", "gen_ai.response.model", "llm.model_name", "ai.model.id"];
const LABELS = ["service.name", "service.version", "deployment.environment.name"];

/**
 * What some spans of a trace, earliest first, say about its run. Any batch may be the trace's first or a later one,
 * so this gives both events, and the ledger keeps what is news to it.
 */
export function describeRun(
  spans: readonly [Span, ...Span[]],
  runId: string,
  firstUserText: string | undefined,
  own: OwnAttributes,
  sha256: Sha256,
): ImportedEvent[] {
  const [first] = spans;
  const stated = (name: string): Json | undefined =>
    spans.reduce<Json | undefined>((found, span) => found ?? own.get(span, name), undefined);
  const named = (keys: string[], among: readonly Span[] = spans): string | undefined =>
    among.reduce<string | undefined>((found, span) => found ?? nameOf(firstOf(span.attributes, ...keys)), undefined);

  // A span below the root may be a sub-agent's.
  const roots = spans.filter(({ isRoot }) => isRoot);
  const sure = {
    goal: stated("goal"),
    taskId: nameOf(stated("task_id")),
    agent: nameOf(stated("agent")) ?? named(AGENT, roots),
  };
  const found = {
    goal: sure.goal ?? firstUserText,
    taskId: sure.taskId ?? named(SESSION) ?? runId,
    agent: sure.agent ?? named(AGENT) ?? nameOf(first.resource.get("service.name")),
  };
  const inferred = (["goal", "taskId", "agent"] as const).filter((key) => sure[key] === undefined && found[key]);
  const subjects = new Set(
    spans.flatMap((span) => partsOf(own.get(span, "subjects")).flatMap((id) => nameOf(id) ?? [])),
  );
  if (subjects.size > LIMITS.listItems) own.warnings.add(`intentlog.subjects was cut to ${LIMITS.listItems} ids`);
  const facts = {
    runId,
    ...found,
    goal: found.goal === undefined ? undefined : contentOf(found.goal),
    model: named(MODEL),
    principal: nameOf(stated("principal")) ?? named(["user.id", "enduser.id"]),
    subjects: subjects.size > 0 ? [...subjects].slice(0, LIMITS.listItems) : undefined,
    inferred: inferred.length > 0 ? inferred : undefined,
  };
  const labels = labelsOf(Object.fromEntries(LABELS.map((key) => [key, first.resource.get(key) ?? null])), LABELS);
  return [
    { type: "run.started", id: "start", at: instantOf(first.start), labels, ...facts },
    { type: "run.described", id: `about-${shortHash(spans.map(({ id }) => id).join(), sha256)}`, ...facts },
  ];
}
