/** OTLP JSON, written by hand so that a test can spell it in any way. */
export function anyValue(value: unknown): object {
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value === "number") return Number.isInteger(value) ? { intValue: value } : { doubleValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  return value === null ? {} : { kvlistValue: { values: keyValues(value as object) } };
}

export const keyValues = (values: object) =>
  Object.entries(values).map(([key, value]) => ({ key, value: anyValue(value) }));

export const exportOf = (spans: object[], resource: object = {}) => ({
  resourceSpans: [{ resource: { attributes: keyValues(resource) }, scopeSpans: [{ spans }] }],
});

const ROOT = 0xffff;
const hex = (id: number, digits: number) => `ab${id.toString(16).padStart(digits - 2, "0")}`;
const nanos = (second: number) => `${1_800_000_000 + second}000000000`;
let traces = 0;

/** Makes the spans of one trace. Span `n` starts at second `2n` and lasts for one. */
export function traceOf() {
  const traceId = hex(++traces, 32);
  const span = (n: number, attributes: object, more: object = {}) => ({
    traceId,
    spanId: hex(n, 16),
    parentSpanId: hex(ROOT, 16),
    name: "span",
    startTimeUnixNano: nanos(2 * n),
    endTimeUnixNano: nanos(2 * n + 1),
    attributes: keyValues(attributes),
    ...more,
  });
  return {
    runId: `trace-${traceId}`,
    span,
    tool: (n: number, attributes: object = {}, more: object = {}) =>
      span(
        n,
        {
          "gen_ai.operation.name": "execute_tool",
          "gen_ai.tool.name": `get_${n}`,
          "gen_ai.tool.call.arguments": `{"n": ${n}}`,
          "gen_ai.tool.call.result": `result ${n}`,
          ...attributes,
        },
        more,
      ),
    chat: (n: number, ...userTexts: string[]) =>
      span(n, {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": JSON.stringify(
          userTexts.map((content) => ({ role: "user", parts: [{ type: "text", content }] })),
        ),
      }),
    root: (attributes: object = { "gen_ai.operation.name": "invoke_agent" }, more: object = {}) =>
      span(ROOT, attributes, { parentSpanId: "", startTimeUnixNano: nanos(0), ...more }),
  };
}
