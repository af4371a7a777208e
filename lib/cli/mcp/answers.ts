import { canonicalJson } from "@/lib/core/json/canonical";
import { tryParseJson } from "@/lib/core/json/parse";
import { isJsonObject } from "@/lib/core/json/value";
import { type CallOutcome, type Effect, ToolFailure } from "@/lib/sdk";
import { asText, failureText, noticeOf } from "@/lib/sdk/adapters/bridge/notice";
import { membersOf } from "./members";
import type { Answer } from "./messages";

/** The server's result, exactly as written. A failure is thrown, as the SDK would have a tool throw it. */
export function resultIn(text: string, { result, error }: Answer, effect: Effect): string {
  const written = membersOf(text)?.get(error ? "error" : "result") ?? text;
  if (!error && !result?.isError) return written;
  // Servers report a time-out halfway through a charge just as they report a declined card. No code tells them apart:
  // the official server answers "invalid params" when a tool has run and its result is malformed.
  throw effect === "once" ? new Error(written) : new ToolFailure(written);
}

const textPart = (text: string): object => ({ type: "text", text });

/** The result of a call that the server has not answered: a denial, a replay, a doubt or a time-out. */
export function ownResult(outcome: CallOutcome<unknown>): string {
  if (outcome.status !== "ok") return JSON.stringify({ content: [textPart(failureText(outcome))], isError: true });
  // A doubt that a person settled may have any text as its result.
  const text = asText(outcome.value);
  const recorded = tryParseJson(text);
  if (isJsonObject(recorded) && recorded.task) return text;
  const result = isJsonObject(recorded) && Array.isArray(recorded.content) ? recorded : { content: [textPart(text)] };
  return canonicalJson({ ...result, content: [textPart(noticeOf(outcome) ?? ""), ...(result.content as object[])] });
}
