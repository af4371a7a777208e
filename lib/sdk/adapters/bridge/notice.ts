import { canonicalJson } from "@/lib/core/json/canonical";
import type { CallOutcome } from "@/lib/sdk/calls/call";
import { toJson } from "@/lib/sdk/values/to-json";

export const asText = (value: unknown): string => (typeof value === "string" ? value : canonicalJson(toJson(value)));

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** What the model must hear about a call, ahead of its result or error. */
export function noticeOf({ status, replayed }: CallOutcome<unknown>): string | undefined {
  if (replayed) return "This call was made before, so it did not run again. Its recorded outcome follows.";
  if (status === "denied") return "This call was not run.";
  if (status === "unknown") return "It is not known whether this call took effect.";
  return status === "not_happened" ? "This call had no effect." : undefined;
}

export const withNotice = (notice: string | undefined, text: string): string => (notice ? `${notice}\n${text}` : text);

/** What the model is told of a call that has no result. */
export const failureText = (outcome: CallOutcome<unknown> & { error: unknown }): string =>
  withNotice(noticeOf(outcome), messageOf(outcome.error));
