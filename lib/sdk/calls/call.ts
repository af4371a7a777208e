import type { Digest } from "@/lib/core/crypto";
import type { EffectInDoubtError, PolicyDeniedError, ResultGoneError } from "@/lib/sdk/errors";

export const EFFECTS = ["read", "once", "repeatable"] as const;

/** `read` always runs. `once` runs one time for the same arguments. `repeatable` runs one time for each call. */
export type Effect = (typeof EFFECTS)[number];

export type Awaitable<Value> = Value | PromiseLike<Value>;

export interface PolicyRequest {
  tool: string;
  effect: Effect;
  /** Argument text comes parsed, or as it is if it is not unambiguous JSON. */
  args: unknown;
  runId: string;
}

export interface PolicyDecision {
  allow: boolean;
  rule: string;
  version: string;
  set?: string;
  decisionId?: string;
  /** For the error that a denial raises. It is not recorded. */
  reason?: string;
}

export type Policy = (request: PolicyRequest) => Awaitable<PolicyDecision>;

export interface ToolContext {
  step: number;
  /** For the downstream system's own idempotency check. A read has none. */
  key: Digest | undefined;
  /** Aborts at the tool's time-out, and when the run times out or is cancelled. */
  readonly signal: AbortSignal;
}

export type Reconciliation<Result> =
  { status: "ok"; result: Result } | { status: "error"; result: unknown } | { status: "not_happened" | "unknown" };

/** Asks the downstream system what became of an earlier try. */
export type Reconcile<Doubt, Result = unknown> = (
  doubt: { tool: string; key: Digest } & Doubt,
) => Awaitable<Reconciliation<Result>>;

export type Cost = number | string | { amount: number | string; currency: string };

export interface ToolOptions<Args = unknown, Result = unknown> {
  effect: Effect;
  /** `false` records a `repeatable` call without a key: it always runs, and is never replayed or in doubt. */
  keyed?: boolean;
  /** The downstream system drops a second request with the same key, so a try in doubt may simply be made again. */
  honoursKey?: boolean;
  /** 300 for a write, and none for a read, by default. */
  timeoutSeconds?: number;
  /** How long the result may be relied on after a resume. */
  halfLifeSeconds?: number;
  reconcile?: Reconcile<{ args: Args }, NoInfer<Result>>;
  cost?(result: NoInfer<Result>): Cost | undefined;
}

export interface CallOptions {
  /** Tells two calls with the same arguments apart. The tool's name by default. */
  name?: string;
  /** In place of the run's current observation. */
  observation?: unknown;
}

/**
 * `argsText` is the argument text as the model wrote it, and is recorded untouched. Given both, the policy judges
 * `args`, which is what the tool will get.
 */
export type CallArguments<Args = unknown> = { args: Args; argsText?: string } | { argsText: string };

export type Call<Args = unknown, Result = unknown> = ToolOptions<Args, Result> &
  CallOptions &
  CallArguments<Args> & { tool: string };

export type Executor<Result> = (context: ToolContext) => Awaitable<Result>;

/** What the model is to be told. A worker that must stop gets a throw instead. */
export type CallOutcome<Result> = { step: number; replayed: boolean } & (
  | { status: "ok"; value: Result }
  | { status: "error" | "unknown" | "not_happened"; error: unknown }
  | { status: "denied"; error: PolicyDeniedError }
  | { status: "in_doubt"; error: EffectInDoubtError }
  | { status: "gone"; error: ResultGoneError }
);
