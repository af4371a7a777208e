import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isIntentlogError } from "@/lib/core/errors";
import { importedEvent } from "@/lib/core/events/schema";
import { decodeRequest } from "@/lib/importers/otlp/protobuf";
import { readSpans } from "@/lib/importers/otlp/spans";
import { tracesOf } from "@/lib/importers/otlp/trace-events";
import { exportOf, traceOf } from "@/tests/support/spans";
import { anyJson, holds } from "@/tests/unit/core/property";
import { sha256 } from "./read";

const idGenerator = { generateTraceId: () => "a1".repeat(16), generateSpanId: () => "b2".repeat(8) };
const tracer = new BasicTracerProvider({ idGenerator }).getTracer("test");

/** By OpenTelemetry's own encoder. */
function encoded(attributes: Record<string, any>) {
  const span = tracer.startSpan("execute_tool look", { attributes, startTime: [1_800_000_000, 123_456_789] });
  span.addEvent("exception", { "exception.message": "Gone" }, [1_800_000_001, 0]).setStatus({ code: 2 });
  span.end([1_800_000_002, 0]);
  return Buffer.from(ProtobufTraceSerializer.serializeRequest([span as any]));
}

/** Gives events that the ledger can hold, or a clear refusal. Anything else is thrown. */
function isHandled(read: () => any) {
  try {
    const traces = tracesOf(readSpans(read()).spans, sha256);
    for (const event of traces.flatMap(({ batches }) => batches.flat())) importedEvent.parse(event);
  } catch (error) {
    if (!isIntentlogError(error, "invalid_request")) throw error;
  }
}

test("what the official encoder writes is read back exactly", () => {
  const text = fc.string({ unit: "grapheme" });
  const fraction = fc.integer().map((whole) => whole + 0.25);
  const value = fc.oneof(text, fc.boolean(), fc.maxSafeInteger(), fraction, fc.array(text), fc.array(fc.integer()));
  holds(
    fc.property(fc.dictionary(fc.stringMatching(/^[a-z.]{1,8}$/), value), (attributes) => {
      const [span] = readSpans(decodeRequest(encoded(attributes))).spans;
      expect(Object.fromEntries(span.attributes)).toEqual({ ...attributes });
      expect(span).toMatchObject({ id: "b2".repeat(8), isRoot: true, start: 1_800_000_000_123_456_789n });
    }),
  );
});

test("damaged protobuf is read or refused, and never fails in another way", () => {
  const sound = encoded({ "gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.arguments": "{}", n: [1, 2] });
  const edits = fc.array(fc.tuple(fc.nat(sound.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
  holds(
    fc.property(edits, fc.nat(sound.length * 4), fc.uint8Array(), (changes, length, noise) => {
      const bytes = Buffer.from(sound);
      for (const [at, byte] of changes) bytes[at] = byte;
      isHandled(() => decodeRequest(bytes.subarray(0, length)));
      isHandled(() => decodeRequest(Buffer.from(noise)));
    }),
    3_000,
  );
});

test("any JSON, in any field or attribute of a span, is read or refused", () => {
  const trace = traceOf();
  const fields = ["name", "status", "events", "attributes", "parentSpanId", "spanId", "endTimeUnixNano"];
  const own = [
    "task_id",
    "goal",
    "subjects",
    "principal",
    "cost",
    "effect",
    "termination",
    "policy.rule",
    "observation",
  ];
  const keys = [
    ...own.map((name) => `intentlog.${name}`),
    ...["gen_ai.tool.name", "gen_ai.tool.call.arguments", "gen_ai.input.messages", "ai.prompt", "session.id"],
  ];
  holds(
    fc.property(fc.constantFrom(...fields), fc.constantFrom(...keys), anyJson, (field, key, value) => {
      const attributes = { "intentlog.policy.version": "1", [key]: value };
      isHandled(() => exportOf([trace.tool(1, {}, { [field]: value })]));
      isHandled(() => exportOf([trace.tool(1, attributes), trace.root(attributes)], { "service.name": value }));
    }),
    1_000,
  );
});

test("protobuf that is all empty messages, or nested without end, is refused", () => {
  expect(() => decodeRequest(Buffer.alloc(10_000_000, "7800", "hex"))).toThrow("more than 4,000,000 fields");
  // Field 15 opens a group.
  expect(() => decodeRequest(Buffer.alloc(100_000, "7b", "hex"))).toThrow("nested too deeply");
});
