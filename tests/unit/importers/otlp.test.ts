import { describe, expect, test } from "vitest";
import { canonicalJson } from "@/lib/core/json/canonical";
import { exportOf, keyValues, traceOf } from "@/tests/support/spans";
import { jsonLines, ofType, readEvents } from "./read";

const trace = traceOf();
const eventsOf = (...spans: object[]) => readEvents(exportOf(spans));
const event = (name: string, attributes: object) => ({ name, attributes: keyValues(attributes) });
const ARGS = '{"id": 9007199254740993, "id": 2}';

describe("tool spans", () => {
  test.each([
    [
      "the GenAI conventions",
      {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.call.arguments": ARGS,
        "gen_ai.tool.call.result": "found",
      },
      { name: "execute_tool look" },
    ],
    [
      "span events",
      { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "look" },
      { events: [event("gen_ai.tool.message", { content: ARGS }), event("gen_ai.choice", { message: "found" })] },
    ],
    [
      "OpenInference",
      {
        "openinference.span.kind": "TOOL",
        "tool.name": "look",
        "tool.parameters": "a schema",
        "input.value": ARGS,
        "output.value": "found",
      },
      {},
    ],
    [
      "the AI SDK",
      {
        "ai.operationId": "ai.toolCall",
        "ai.toolCall.name": "look",
        "ai.toolCall.args": ARGS,
        "ai.toolCall.result": "found",
      },
      {},
    ],
    [
      "OpenLLMetry",
      {
        "traceloop.span.kind": "tool",
        "traceloop.entity.name": "look",
        "traceloop.entity.input": ARGS,
        "traceloop.entity.output": "found",
      },
      {},
    ],
  ])("in %s give a step with its arguments as written", async (_name, attributes, more) => {
    const events = await eventsOf(trace.span(1, attributes, more));
    expect(ofType(events, "step")).toMatchObject([
      { tool: "look", args: { text: ARGS }, at: "2027-01-15T08:00:02.000Z", policy: undefined, observation: undefined },
    ]);
    expect(ofType(events, "step.result")).toMatchObject([{ status: "ok", result: { text: "found" } }]);
  });

  test("an integer is the same as text and as a number, and a long one stays exact", async () => {
    const values = '[{"intValue":"7"},{"intValue":7},{"intValue":"9007199254740993"},{"intValue":9007199254740993}]';
    const file = JSON.stringify(exportOf([trace.tool(1, { "gen_ai.tool.call.arguments": "HERE" })]));
    const events = await readEvents(file.replace('{"stringValue":"HERE"}', `{"arrayValue":{"values":${values}}}`));
    expect(canonicalJson(ofType(events, "step")[0].args.json)).toBe("[7,7,9007199254740993,9007199254740993]");
  });

  test("an error is the span's word, or is marked as inferred", async () => {
    const events = await eventsOf(
      trace.tool(1, { "gen_ai.tool.call.result": null }, { status: { code: 2, message: "No such order" } }),
      trace.tool(2, { "gen_ai.tool.call.result": "Error: gone" }),
      trace.tool(3, { "gen_ai.tool.call.result": "Error: gone" }, { status: { code: "STATUS_CODE_OK" } }),
    );
    expect(ofType(events, "step.result")).toMatchObject([
      { status: "error", result: { text: "No such order" }, inferred: undefined },
      { status: "error", inferred: ["status"] },
      { status: "ok" },
    ]);
  });

  test("a result does not come before a call that started while it was running", async () => {
    const slow = trace.tool(1, {}, { endTimeUnixNano: trace.tool(3).startTimeUnixNano });
    const events = (await eventsOf(trace.tool(2), slow)).filter((event) => "step" in event);
    expect(events.map(({ tool, result }) => tool ?? result.text)).toEqual(["get_1", "get_2", "result 2", "result 1"]);
  });
});

test.each([
  ["the AI SDK", { "ai.operationId": "ai.generateText", "ai.prompt": '{"prompt":"Hi"}', "ai.response.text": "Yes" }],
  [
    "OpenInference",
    {
      "openinference.span.kind": "LLM",
      "llm.input_messages.0.message.role": "user",
      "llm.input_messages.0.message.content": "Hi",
      "llm.input_messages.1.message.role": "tool",
      "llm.input_messages.1.message.content": "A result",
      "llm.output_messages.0.message.role": "assistant",
      "llm.output_messages.0.message.content": "Yes",
    },
  ],
  [
    "OpenLLMetry",
    {
      "gen_ai.prompt.0.role": "user",
      "gen_ai.prompt.0.content": "Hi",
      "gen_ai.prompt.1.role": "user",
      "gen_ai.prompt.1.content": '[{"type":"tool_result","content":"A result"}]',
      "gen_ai.completion.0.role": "assistant",
      "gen_ai.completion.0.content": "Yes",
    },
  ],
])("a model's span in %s gives the goal and the words said, but no copy of a result", async (_name, attributes) => {
  const events = await eventsOf(trace.span(1, attributes));
  expect(events[0]).toMatchObject({ goal: { text: "Hi" }, inferred: ["goal", "taskId"] });
  expect(ofType(events, "message").map(({ role, content }) => `${role}: ${content.text}`)).toEqual([
    "user: Hi",
    "assistant: Yes",
  ]);
});

test("a conversation that each span repeats is stored once, with what the user said twice", async () => {
  const events = await eventsOf(trace.chat(1, "Pay"), trace.chat(2, "Pay", "yes"), trace.chat(3, "Pay", "yes", "yes"));
  expect(ofType(events, "message").map(({ content }) => content.text)).toEqual(["Pay", "yes", "yes"]);
});

test("a file gives the same events as one document, as lines, and as protobuf's own JSON", async () => {
  const spans = [trace.chat(1, "Hi"), trace.tool(2), trace.tool(3), trace.root()];
  const expected = await readEvents(JSON.stringify(exportOf(spans), null, 2), 7);
  const lines = jsonLines(spans.toReversed().map((span) => exportOf([span])));
  const printed = lines
    .replace(/Id":"(\w+)"/g, (_, id) => `Id":"${Buffer.from(id, "hex").toString("base64")}"`)
    .replace(/"\w+":/g, (key) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
  for (const file of [`\ufeff${lines.replaceAll("\n", "\r\n\r\n")}`, printed]) {
    expect(await readEvents(file)).toEqual(expected);
  }
});

test("a trace with no agent in it gives nothing", async () => {
  expect(await eventsOf(trace.root({ "http.request.method": "GET" }))).toEqual([]);
});

test.each([
  [exportOf([trace.tool(1, {}, { spanId: "12" })]), "spanId of 16"],
  [exportOf([trace.tool(1, {}, { startTimeUnixNano: "noon" })]), "startTimeUnixNano must be a whole number"],
  [{ resourceSpans: {} }, "resourceSpans must be a list"],
])("a bad line is named with its cause", async (bad, cause) => {
  await expect(readEvents(jsonLines([exportOf([trace.tool(1)]), bad]))).rejects.toMatchObject({
    code: "invalid_file",
    message: expect.stringContaining(cause),
    details: { line: 2 },
  });
});
