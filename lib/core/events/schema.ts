import { z } from "zod";
import { SERVER_ID_PREFIX } from "@/lib/core/append/server-event-id";
import { LIMITS } from "@/lib/core/limits";
import { content, cost, digest, instant, labels, list, name, named, seconds, stepNumber, stepNumbers } from "./fields";

export const TERMINATIONS = [
  "completed",
  "budget_exhausted",
  "policy_denied",
  "error",
  "timeout",
  "cancelled",
  "superseded",
] as const;

export type Termination = (typeof TERMINATIONS)[number];

const eventId = name.refine((id) => !id.startsWith(SERVER_ID_PREFIX), `must not start with "${SERVER_ID_PREFIX}"`);

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.strictObject({
    type: z.literal(type),
    runId: name,
    id: eventId,
    at: instant.optional(),
    epoch: z.int().min(0).optional(),
    ...shape,
  });

const policy = z.strictObject({ rule: name, version: name, set: name.optional(), decisionId: name.optional() });
const note = z.strictObject({ id: name, text: content });
const lastStep = z.int().min(0).max(LIMITS.stepNumber);

const call = {
  step: stepNumber,
  tool: name,
  args: content,
  observation: content,
  policy,
  effect: z.enum(["read", "write"]).optional(),
  name: name.optional(),
  idempotencyKey: z.union([digest, z.literal(true)]).optional(),
  honoursKey: z.boolean().optional(),
  timeoutSeconds: seconds.optional(),
};

const runStarted = event("run.started", {
  taskId: name,
  goal: content,
  agent: name.optional(),
  model: name.optional(),
  principal: name.optional(),
  subjects: list(name).optional(),
  labels: labels.optional(),
  parentRunId: name.optional(),
  restartOf: name.optional(),
});
const step = event("step", call);
const stepDenied = event("step.denied", call);
const stepResult = event("step.result", {
  step: stepNumber,
  status: z.enum(["ok", "error", "unknown", "not_happened"]),
  result: content,
  halfLifeSeconds: seconds.optional(),
  cost: cost.optional(),
});

const sentAndImported = [
  stepDenied,
  event("message", { role: z.enum(["system", "user", "assistant"]), content }),
  event("effect.settled", { step: stepNumber, status: z.enum(["ok", "error", "not_happened"]), result: content }),
  event("goal.amended", { goal: content, by: name, reason: content }),
  event("constraint.accepted", { constraintId: name, source: name, text: content }),
  event("constraint.released", { constraintId: name, source: name, text: content }),
  event("authority.used", { kind: z.enum(["grant", "budget", "session"]), name, expiresAt: instant.optional() }),
  event("checkpoint", {
    schemaVersion: name,
    goal: content,
    constraints: list(note.extend({ source: name, acceptedAtStep: lastStep })),
    assumptions: list(note),
    obligations: list(note),
    cursor: content,
    workingSet: list(stepNumber).optional(),
  }),
  event("replan", { reason: content, dropped: stepNumbers.optional() }),
  event("run.ended", { reason: z.enum(TERMINATIONS), steps: lastStep }),
] as const;

/** What an executor may send. */
export const agentEvent = z
  .discriminatedUnion("type", [runStarted, step, stepResult, ...sentAndImported])
  .meta({ id: "Event" });

export const batchOf = <Event extends z.ZodType>(event: Event) =>
  z.strictObject({ events: z.array(event).max(LIMITS.eventsPerRequest) });

export const eventBatch = batchOf(agentEvent);

const inferred = <Field extends string>(...fields: [Field, ...Field[]]) => list(z.enum(fields)).optional();

/** What an importer may produce: it leaves out what its source lacks, and lists what it worked out itself. */
export const importedEvent = z.discriminatedUnion("type", [
  runStarted.extend({ goal: content.optional(), inferred: inferred("goal", "taskId", "agent") }),
  // What a later span says about a run that an earlier one started.
  event("run.described", {
    ...runStarted
      .pick({ taskId: true, goal: true, agent: true, model: true, principal: true, subjects: true })
      .partial().shape,
    inferred: inferred("goal", "taskId", "agent"),
  }),
  step.extend({ policy: policy.optional(), observation: content.optional(), inferred: inferred("observation") }),
  stepResult.extend({ inferred: inferred("status") }),
  ...sentAndImported,
  event("import.completed", {
    /** The source's own grades of the run, by name. */
    scores: named(z.number()).optional(),
    /** The source's own account of why the run failed. */
    reason: content.optional(),
  }),
]);

export type AgentEvent = z.infer<typeof agentEvent>;
export type ImportedEvent = z.infer<typeof importedEvent>;

/** The formats from which a run can be reconstructed. */
export type ImportSource = "native" | "openai" | "anthropic" | "claude-code" | "agentdojo" | "otlp";
