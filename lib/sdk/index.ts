export { type ErrorCode, IntentlogError, isIntentlogError } from "@/lib/core/errors";
export type { EffectView, ResumeView } from "@/lib/core/resume/api";
export type { GateReason } from "@/lib/core/resume/verdict";
export type {
  Call,
  CallOptions,
  CallOutcome,
  Cost,
  Effect,
  Executor,
  Policy,
  PolicyDecision,
  PolicyRequest,
  Reconcile,
  Reconciliation,
  ToolContext,
  ToolOptions,
} from "./calls/call";
export { currentCall } from "./calls/current-call";
export type { Tool } from "./calls/tool";
export type { Intentlog } from "./client";
export { type ConnectOptions, connect } from "./connect";
export {
  BudgetExhaustedError,
  EffectInDoubtError,
  FencedError,
  HaltedError,
  PolicyDeniedError,
  ReplanOwedError,
  ResultGoneError,
  RunStoppedError,
  TimeoutError,
  ToolFailure,
  UnavailableError,
} from "./errors";
export { type Entry, NotResumedError } from "./runs/entry";
export type { ConstraintInput, ResumeOptions, RunOptions } from "./runs/options";
export type { Resumed, Run } from "./runs/run";
export type { EndReason } from "./runs/termination";
export type { Clock } from "./wire/clock";
export type { Reply, Transport } from "./wire/transport";
