export const firstEvents = (baseUrl: string): string => `curl ${baseUrl}/api/v1/events \\
  -H "Authorization: Bearer $INTENTLOG_API_KEY" -H "Content-Type: application/json" -d '{"events": [
  {"runId": "hello", "id": "1", "type": "run.started", "taskId": "hello", "goal": {"text": "Look up order 42"}},
  {"runId": "hello", "id": "2", "type": "step", "step": 1, "tool": "get_order", "effect": "read",
   "args": {"json": {"id": 42}}, "observation": {"text": "Where is order 42?"},
   "policy": {"rule": "allow-reads", "version": "1"}},
  {"runId": "hello", "id": "3", "type": "step.result", "step": 1, "status": "ok", "result": {"text": "Shipped"}},
  {"runId": "hello", "id": "4", "type": "run.ended", "reason": "completed", "steps": 1}]}'`;

export const INSTALL = `npm pack                               # in the clone of intentlog
npm install path/to/intentlog-*.tgz    # in your agent's project`;

export const environment = (baseUrl: string): string => `export INTENTLOG_URL=${baseUrl}
export INTENTLOG_API_KEY=...`;

export const FIRST_AGENT = `import { connect } from "intentlog/sdk";

const log = connect();
const policy = ({ tool }) => ({ allow: tool !== "delete_order", rule: "no-deleting", version: "1" });

await log.run({ runId: "ticket-7", goal: "Look up order 42", policy }, async (run) => {
  const getOrder = run.tool("get_order", { effect: "read" }, (id) => ({ id, status: "shipped" }));
  run.observe("Where is order 42?");
  await getOrder(42);
});`;

export const ADAPTERS = {
  "Vercel AI SDK": `import { guard } from "intentlog/sdk/ai";

generateText({ ...guard(run, { model, tools, effects }), prompt, stopWhen: stepCountIs(10) })`,
  LangChain: `import { guard } from "intentlog/sdk/langchain";

createAgent({ model, tools, middleware: [guard(run, { effects })] }).invoke({ messages: prompt })`,
  LangGraph: `import { guard } from "intentlog/sdk/langgraph";

graph.addNode("tools", guard(run, { tools, effects }))`,
  "OpenAI Agents": `import { guard, tool } from "intentlog/sdk/openai-agents";

const agent = new Agent({ name: "Returns", model, tools: definitions.map(tool) });
guard(run, { effects }).run(agent, prompt)`,
};

export const mcpSettings = (baseUrl: string): string => `{
  "command": "path/to/intentlog/bin/intentlog.js",
  "args": ["mcp-proxy", "--read", "get_*", "--once", "charge", "--deny", "delete_*", "--", "your-server"],
  "env": { "INTENTLOG_URL": "${baseUrl}", "INTENTLOG_API_KEY": "..." }
}`;

export const exporterSettings = (
  baseUrl: string,
): string => `export OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=${baseUrl}/v1/traces
export OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=http/protobuf
export OTEL_EXPORTER_OTLP_TRACES_HEADERS="Authorization=Bearer%20$INTENTLOG_API_KEY"`;
