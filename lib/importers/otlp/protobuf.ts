import protobuf from "protobufjs";
import { IntentlogError, isIntentlogError } from "@/lib/core/errors";
import type { Json } from "@/lib/core/json/value";
import { LIMITS } from "@/lib/core/limits";

/**
 * The fields of OTLP's trace messages that are read, under their numbers in the protocol. Others are skipped.
 * As proto2, which has the same wire format: proto3 would fail a whole batch over one string that is not UTF-8.
 */
const { root } = protobuf.parse(`
  syntax = "proto2";
  message Request { repeated ResourceSpans resourceSpans = 1; }
  message ResourceSpans { optional Resource resource = 1; repeated ScopeSpans scopeSpans = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message ScopeSpans { repeated Span spans = 2; }
  message Span {
    optional bytes traceId = 1; optional bytes spanId = 2; optional bytes parentSpanId = 4; optional string name = 5;
    optional int32 kind = 6; optional fixed64 startTimeUnixNano = 7; optional fixed64 endTimeUnixNano = 8;
    repeated KeyValue attributes = 9; repeated Event events = 11; optional Status status = 15;
  }
  message Event { optional string name = 2; repeated KeyValue attributes = 3; }
  message Status { optional string message = 2; optional int32 code = 3; }
  message KeyValue { optional string key = 1; optional AnyValue value = 2; }
  message AnyValue {
    optional string stringValue = 1; optional bool boolValue = 2; optional int64 intValue = 3;
    optional double doubleValue = 4; optional ArrayValue arrayValue = 5; optional KeyValueList kvlistValue = 6;
    optional bytes bytesValue = 7;
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }

  message Response { optional PartialSuccess partialSuccess = 1; }
  message PartialSuccess { optional int64 rejectedSpans = 1; optional string errorMessage = 2; }
`);

/** Two bytes can spell a message that takes a hundred in memory, so the size of a body is no bound on its own. */
class CountingReader extends protobuf.BufferReader {
  private fields = 0;

  override tag(): number {
    if (++this.fields <= LIMITS.protobufFields) return super.tag();
    const most = LIMITS.protobufFields.toLocaleString("en-US");
    throw new IntentlogError("too_large", `The body has more than ${most} fields. Export smaller batches.`);
  }
}

/** An export request in the shape of its JSON encoding, with ids in base64. */
export function decodeRequest(bytes: Buffer): Json {
  const type = root.lookupType("Request");
  try {
    return type.toObject(type.decode(new CountingReader(bytes)), { longs: String, bytes: String, json: true });
  } catch (error) {
    if (isIntentlogError(error)) throw error;
    throw new IntentlogError(
      "invalid_request",
      "The body is not an OTLP trace request in protobuf: it is cut short, damaged or nested too deeply.",
    );
  }
}

/** A failure is a `google.rpc.Status`, whose message has the same field number as that of a span's status. */
export const encodeAnswer = (type: "Response" | "Status", fields: object): Uint8Array =>
  root.lookupType(type).encode(fields).finish();
