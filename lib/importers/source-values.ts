import { type Content, instant } from "@/lib/core/events/fields";
import { ExactNumber } from "@/lib/core/json/exact-number";
import { isJsonObject, type Json, type JsonObject } from "@/lib/core/json/value";
import { LIMITS } from "@/lib/core/limits";

export const objectOf = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});

/** An id or a name as text. Empty counts as absent. */
export function textOf(value: Json | undefined): string | undefined {
  const isScalar = typeof value === "string" || typeof value === "number" || value instanceof ExactNumber;
  return (isScalar && String(value)) || undefined;
}

/** A role or a type, however it is capitalised or padded. */
export const keywordOf = (value: Json | undefined): string => textOf(value)?.trim().toLowerCase() ?? "";

/** Changes as little as it can for the ledger to accept the text as a name. */
export function storable(text: string, length: number = LIMITS.nameLength): string {
  const cut = text.length > length ? `${text.slice(0, length - 1)}…` : text;
  return cut.toWellFormed().replaceAll("\0", "\ufffd");
}

/** The first of the values that can serve as a name. */
export function nameOf(...values: (Json | undefined)[]): string | undefined {
  const text = values.map(textOf).find(Boolean);
  return text && storable(text);
}

/** A time as databases and spreadsheets write it, with a space for the T or a shorter offset, in RFC 3339. */
export const respellTime = (text: string): string =>
  text
    .trim()
    .replace(/^(\d{4}-\d\d-\d\d) /, "$1T")
    .replace(/(:[\d.]+) ?UTC$/, "$1Z")
    .replace(/(:[\d.]+) ?([+-]\d\d):?(\d\d)?$/, (_, time, hours, minutes = "00") => `${time}${hours}:${minutes}`);

/** In UTC. A time without a zone names no instant, so it is left out. */
export function timeOf(value: Json | undefined): string | undefined {
  const written = instant.safeParse(respellTime(textOf(value) ?? "")).data;
  return written && instant.safeParse(new Date(written).toISOString()).data;
}

const READS_AS_ERROR =
  /^\s*(?:\w{0,60}(?:error|exception)(?::| executing\b)|Traceback \(most recent|<tool_use_error>|\{\s*"error"\s*:\s*(?:"[^"]|\{\s*"|true))/i;

export const readsAsError = (body: Json | undefined): boolean => typeof body === "string" && READS_AS_ERROR.test(body);

/** UTF-8 cannot hold half of a surrogate pair, but a JSON string can. */
export function contentOf(body: Json): Content {
  return typeof body === "string" && body.isWellFormed() ? { text: body } : { json: body };
}

export function labelsOf(source: JsonObject, keys: string[]): Record<string, string | number | boolean> | undefined {
  const labels = keys.flatMap((key) => {
    const value = source[key];
    const label = typeof value === "number" || typeof value === "boolean" ? value : nameOf(value);
    return label === undefined ? [] : [[key, label] as const];
  });
  return labels.length > 0 ? Object.fromEntries(labels) : undefined;
}

/** Pass and fail become 1 and 0. */
export function scoresOf(source: JsonObject, keys: string[]): Record<string, number> | undefined {
  const scores = keys
    .filter((key) => typeof source[key] === "number" || typeof source[key] === "boolean")
    .map((key) => [key, Number(source[key])] as const);
  return scores.length > 0 ? Object.fromEntries(scores) : undefined;
}
