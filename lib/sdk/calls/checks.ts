import { LIMITS } from "@/lib/core/limits";
import { misuse } from "@/lib/sdk/errors";
import { type Call, EFFECTS, type PolicyDecision } from "./call";

// The server checks all of this too. Here a mistake is thrown where it is made, and costs no step number.

export function checkName(what: string, name: unknown): void {
  const fits = typeof name === "string" && name.length > 0 && name.length <= LIMITS.nameLength;
  if (fits && !name.includes("\0") && name.isWellFormed()) return;
  throw misuse(`${what} must be text of 1 to ${LIMITS.nameLength} characters, without NUL or half a surrogate pair.`);
}

export function checkSeconds(what: string, seconds: number | undefined): void {
  if (seconds === undefined || (typeof seconds === "number" && seconds > 0 && seconds <= 3e9)) return;
  throw misuse(`${what} must be a positive, finite number of seconds.`);
}

export function checkCall(call: Omit<Call, "reconcile" | "cost">): void {
  checkName("A tool's name", call.tool);
  if (call.name !== undefined) checkName("A call's name", call.name);
  if (!EFFECTS.includes(call.effect)) throw misuse('A tool must declare its effect: "read", "once" or "repeatable".');
  if (call.keyed === false && call.effect === "once") throw misuse('A "once" tool needs its key.');
  checkSeconds("timeoutSeconds", call.timeoutSeconds);
  checkSeconds("halfLifeSeconds", call.halfLifeSeconds);
}

export function checkDecision(decision: PolicyDecision): PolicyDecision {
  if (typeof decision?.allow !== "boolean") throw misuse("A policy must return { allow: boolean, rule, version }.");
  checkName("A policy's rule", decision.rule);
  checkName("A policy's version", decision.version);
  if (decision.set !== undefined) checkName("A policy's set", decision.set);
  if (decision.decisionId !== undefined) checkName("A policy's decisionId", decision.decisionId);
  return decision;
}
