import { IntentlogError } from "@/lib/core/errors";
import { tryParseJson } from "@/lib/core/json/parse";
import { isJsonObject, type Json, type JsonObject } from "@/lib/core/json/value";
import { objectOf, textOf } from "@/lib/importers/source-values";

export type Attributes = ReadonlyMap<string, Json>;

/** Tools that print protobuf as JSON may keep the names of its definition: `scope_spans` for `scopeSpans`. */
export const field = (message: JsonObject, name: string): Json | undefined =>
  message[name] ?? message[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)] ?? undefined;

export function repeated(message: JsonObject, name: string): JsonObject[] {
  const items = field(message, name) ?? [];
  if (Array.isArray(items) && items.every(isJsonObject)) return items;
  throw new IntentlogError("invalid_request", `Not valid OTLP: ${name} must be a list of objects`);
}

const entriesOf = (message: JsonObject, name: string): [string, Json][] =>
  repeated(message, name).map(({ key, value }) => [textOf(key) ?? "", readValue(objectOf(value))]);

/** An `AnyValue` as plain JSON. An integer is the same whether it came as text or as a number, and stays exact. */
function readValue(value: JsonObject): Json {
  const text = field(value, "stringValue");
  if (text !== undefined) return text;
  const number = field(value, "intValue") ?? field(value, "doubleValue");
  if (number !== undefined) return typeof number === "string" ? (tryParseJson(number) ?? number) : number;
  const array = field(value, "arrayValue");
  if (array !== undefined) return repeated(objectOf(array), "values").map(readValue);
  const list = field(value, "kvlistValue");
  if (list !== undefined) return Object.fromEntries(entriesOf(objectOf(list), "values"));
  return field(value, "boolValue") ?? field(value, "bytesValue") ?? null;
}

/** OpenInference writes this in place of a value that it was told to hide. */
const HIDDEN = "__REDACTED__";

export const attributesOf = (message: JsonObject): Attributes =>
  new Map(entriesOf(message, "attributes").filter(([, value]) => value !== null && value !== HIDDEN));

/** The value of the first of these attributes that is set. */
export function firstOf(attributes: Attributes | undefined, ...keys: string[]): Json | undefined {
  for (const key of keys) if (attributes?.has(key)) return attributes.get(key);
  return undefined;
}

/** Most SDKs allow no structure in an attribute, so emitters write it as JSON text. */
export const structureOf = (value: Json | undefined): Json | undefined =>
  typeof value === "string" && /^\s*[[{]/.test(value) ? (tryParseJson(value) ?? value) : value;
