import { fromBase64 } from "@/lib/core/base64";
import { IntentlogError } from "@/lib/core/errors";
import { isJsonObject, type Json, type JsonObject } from "@/lib/core/json/value";
import { keywordOf, objectOf, textOf } from "@/lib/importers/source-values";
import { type Attributes, attributesOf, field, repeated } from "./attributes";

export interface Span {
  /** Lower-case hex, as is `id`. */
  traceId: string;
  id: string;
  isRoot: boolean;
  /** The parent, of a span that a server made for a call to it. */
  callerId?: string;
  name: string;
  /** Nanoseconds since 1970, or 0 where the span has no time. */
  start: bigint;
  end: bigint;
  status: "unset" | "ok" | "error";
  statusMessage?: string;
  attributes: Attributes;
  resource: Attributes;
  events: { name: string; attributes: Attributes }[];
}

export const BAD_IDS = "A span needs a traceId of 32 hex digits and a spanId of 16, not all zeros";

export const isTraceExport = (value: Json): value is JsonObject =>
  isJsonObject(value) && field(value, "resourceSpans") !== undefined;

/** OTLP's JSON has ids in hex, and protobuf's own in base64. Their lengths tell them apart. */
function idOf(value: Json | undefined, digits: number): string | undefined {
  const text = textOf(value) ?? "";
  const hex =
    text.length < digits
      ? Array.from(fromBase64(text) ?? [], (byte) => byte.toString(16).padStart(2, "0")).join("")
      : text.toLowerCase();
  return hex.length === digits && /^[0-9a-f]+$/.test(hex) && /[^0]/.test(hex) ? hex : undefined;
}

function nanoseconds(span: JsonObject, name: string): bigint {
  const digits = textOf(field(span, name) ?? 0) ?? "";
  if (/^\d{1,20}$/.test(digits)) return BigInt(digits);
  throw new IntentlogError("invalid_request", `Not valid OTLP: ${name} must be a whole number of nanoseconds`);
}

function statusOf(code: Json | undefined): Span["status"] {
  const word = keywordOf(code).replace("status_code_", "");
  return word === "2" || word === "error" ? "error" : word === "1" || word === "ok" ? "ok" : "unset";
}

const isServerKind = (kind: Json | undefined): boolean => /^(?:2|(?:span_kind_)?server)$/.test(keywordOf(kind));

function readSpan(span: JsonObject, resource: Attributes): Span | undefined {
  const traceId = idOf(field(span, "traceId"), 32);
  const id = idOf(field(span, "spanId"), 16);
  if (!traceId || !id) return undefined;
  const status = objectOf(span.status);
  return {
    traceId,
    id,
    isRoot: /^(?:0*|A+=)$/.test(textOf(field(span, "parentSpanId")) ?? ""),
    callerId: isServerKind(span.kind) ? idOf(field(span, "parentSpanId"), 16) : undefined,
    name: textOf(span.name) ?? "",
    start: nanoseconds(span, "startTimeUnixNano"),
    end: nanoseconds(span, "endTimeUnixNano"),
    status: statusOf(status.code),
    statusMessage: textOf(status.message),
    attributes: attributesOf(span),
    resource,
    events: repeated(span, "events").map((event) => ({
      name: textOf(event.name) ?? "",
      attributes: attributesOf(event),
    })),
  };
}

/** The spans of an export request, and how many more it holds that have no usable ids. */
export function readSpans(request: Json): { spans: Span[]; unnamed: number } {
  if (!isJsonObject(request)) throw new IntentlogError("invalid_request", "Not valid OTLP: expected an object");
  const spans: Span[] = [];
  let unnamed = 0;
  for (const group of repeated(request, "resourceSpans")) {
    const resource = attributesOf(objectOf(group.resource));
    // The second is its name before OTLP 0.15.
    for (const scope of [...repeated(group, "scopeSpans"), ...repeated(group, "instrumentationLibrarySpans")]) {
      for (const sent of repeated(scope, "spans")) {
        const span = readSpan(sent, resource);
        if (span) spans.push(span);
        else unnamed++;
      }
    }
  }
  return { spans, unnamed };
}

export const instantOf = (nanos: bigint): string | undefined =>
  nanos > 0n ? new Date(Number(nanos / 1_000_000n)).toISOString() : undefined;
