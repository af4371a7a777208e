import { ToolMessage } from "@langchain/core/messages";
import { tool as langchainTool } from "@langchain/core/tools";
import { Command, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { toolsCondition } from "@langchain/langgraph/prebuilt";
import { Agent, MemorySession, tool as plainTool } from "@openai/agents";
import { generateText, stepCountIs, streamText } from "ai";
import { createAgent } from "langchain";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import * as aiModel from "@/examples/frameworks/models/ai-sdk";
import { ScriptedModel } from "@/examples/frameworks/models/langchain";
import * as openaiModel from "@/examples/frameworks/models/openai-agents";
import { HaltedError } from "@/lib/sdk";
import * as ai from "@/lib/sdk/adapters/ai";
import * as langchain from "@/lib/sdk/adapters/langchain";
import * as langgraph from "@/lib/sdk/adapters/langgraph";
import * as openai from "@/lib/sdk/adapters/openai-agents";
import { resumeCalls } from "../../support/resumable";
import { clientOf, ready, runOptions } from "../../support/sdk";
import { storeForFile } from "../../support/store";
import { scriptOf, stepsOf } from "./support";

const store = storeForFile();
const schema = z.object({ n: z.number() });
const effects = { pay: "once" } as const;
const prompt = "Pay";
const ASKED = [{ role: "user", content: prompt }];
const open = async (options = runOptions()) => ready(await clientOf(store).log.open(options));
const PAY: any = [["pay"]];

const aiOptions = (run, pay, script) => ({
  ...ai.guard(run, { model: aiModel.scriptedModel(script), tools: { pay: { inputSchema: schema, ...pay } }, effects }),
  stopWhen: stepCountIs(5),
});

test("AI SDK: a streaming tool still streams, and its last value is replayed", async () => {
  const execute = async function* () {
    yield "paying";
    yield { paid: true };
  };
  const { fullStream } = streamText({ ...aiOptions(await open(), { execute }, scriptOf(PAY, PAY).script), prompt });
  const outputs: unknown[] = [];
  for await (const part of fullStream) if (part.type === "tool-result") outputs.push(part.output);
  expect(outputs).toEqual(["paying", ...Array(4).fill({ paid: true })]);
});

test("AI SDK: a repaired call is recorded as it runs", async () => {
  const run = await open();
  const options = aiOptions(run, { execute: () => "paid" }, scriptOf([["pay", '{"n":"5"}']]).script);
  await generateText({
    ...options,
    prompt,
    experimental_repairToolCall: async ({ toolCall }) => ({ ...toolCall, input: '{"n":5}' }),
  });
  expect(await stepsOf(store, run)).toMatchObject([{ args: '{"n":5}', status: "ok" }]);
});

test("AI SDK: a call approved in a later request keeps the observation that prompted it", async () => {
  const run = await open();
  const options = () => aiOptions(run, { execute: () => "paid", needsApproval: true }, scriptOf(PAY).script);
  const first = await generateText({ ...options(), prompt });
  const { approvalId } = first.content.at(-1) as any;
  const approval = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved: true }] };
  await generateText({ ...options(), messages: [...ASKED, ...first.response.messages, approval] as any });
  expect(await stepsOf(store, run)).toMatchObject([{ observation: ASKED, status: "ok" }]);
});

test("AI SDK: a halt in the last step is thrown, though the loop ends by itself", async () => {
  const run = await open();
  await resumeCalls(store, run.ref).halt();
  const options = { ...aiOptions(run, { execute: vi.fn() }, scriptOf(PAY).script), stopWhen: stepCountIs(1) };
  await expect(run.perform(() => generateText({ ...options, prompt }))).rejects.toBeInstanceOf(HaltedError);
  expect(() => aiOptions(run, {}, scriptOf().script)).toThrow(/pay cannot be guarded/);
});

const agentOf = (run, pay, script, more = {}) =>
  createAgent({
    model: new ScriptedModel(script),
    tools: [langchainTool(pay, { name: "pay", schema })],
    middleware: [langchain.guard(run, { effects })],
    ...more,
  });

test("LangChain: a tool that interrupts is not in doubt, and runs when the graph resumes", async () => {
  const run = await open();
  const agent = agentOf(run, () => `paid ${interrupt("Sure?")}`, scriptOf(PAY).script, {
    checkpointer: new MemorySaver(),
  });
  const thread = { configurable: { thread_id: "1" } };
  expect(await agent.invoke({ messages: prompt }, thread)).toMatchObject({ __interrupt__: [{ value: "Sure?" }] });
  expect((await agent.invoke(new Command({ resume: "yes" }), thread)).messages.at(-2)?.content).toBe("paid yes");
  expect(await stepsOf(store, run)).toMatchObject([{ status: "not_happened" }, { status: "ok", observation: ASKED }]);
});

test("LangChain: a replayed command updates the state again, and answers the new call", async () => {
  const run = await open();
  const pay = vi.fn((_args, { toolCall }) => {
    const messages = [new ToolMessage({ content: "paid", artifact: { id: 7 }, tool_call_id: toolCall.id })];
    return new Command({ update: { paid: true, messages } });
  });
  const invoke = (): Promise<any> =>
    agentOf(run, pay, scriptOf(PAY).script, { stateSchema: z.object({ paid: z.boolean().default(false) }) }).invoke({
      messages: prompt,
    });
  await invoke();
  const { paid, messages } = await invoke();
  expect([pay.mock.calls.length, paid]).toEqual([1, true]);
  expect(messages[2]).toMatchObject({ tool_call_id: messages[1].tool_calls[0].id, artifact: { id: 7 } });
});

test("LangChain: a tool that the model made up does not stop the run", async () => {
  const { script, model } = scriptOf([["invented"]]);
  await agentOf(await open(), vi.fn(), script).invoke({ messages: prompt });
  expect(model.told).toEqual(["There is no tool named invented."]);
});

test("LangChain: a tool that the provider runs passes only as unrecorded", async () => {
  const invoke = async (effects) => {
    const middleware = [langchain.guard(await open(), { effects })];
    const model = new ScriptedModel(scriptOf().script);
    return createAgent({ model, tools: [{ type: "web_search" }], middleware }).invoke({ messages: prompt });
  };
  await expect(invoke({ web_search: "read" })).rejects.toThrow(/web_search cannot be guarded/);
  expect((await invoke({ web_search: "unrecorded" })).messages.at(-1)?.text).toBe("Done.");
});

const payTool = (more = {}) => ({
  name: "pay",
  description: "Pay",
  parameters: schema,
  execute: () => "paid",
  ...more,
});
const openaiAgent = (tools, script) => new Agent({ name: "Agent", model: openaiModel.scriptedModel(script), tools });

test("OpenAI Agents: runs that share an agent each record their own calls, streamed or not", async () => {
  const agent = openaiAgent([openai.tool(payTool())], scriptOf(PAY).script);
  const [one, other] = [await open(), await open()];
  const streamed = await openai.guard(one, { effects }).run(agent, "One", { stream: true });
  await Promise.all([streamed.completed, openai.guard(other, { effects }).run(agent, "Other")]);
  expect(await stepsOf(store, one)).toMatchObject([{ observation: [{ content: "One" }], status: "ok" }]);
  expect(await stepsOf(store, other)).toMatchObject([{ observation: [{ content: "Other" }], status: "ok" }]);
});

test("OpenAI Agents: a tool that would go unrecorded is refused", async () => {
  const agent = openaiAgent([plainTool(payTool())], scriptOf(PAY).script);
  await expect(openai.guard(await open(), { effects }).run(agent, prompt)).rejects.toThrow(/pay cannot be guarded/);
  const mcpServers = [{ name: "shop", listTools: async () => [] }] as any;
  const served = agent.clone({ tools: [], mcpServers });
  await expect(openai.guard(await open(), { effects }).run(served, prompt)).rejects.toThrow(/shop cannot be guarded/);
});

test("OpenAI Agents: a call approved later keeps its observation, and a replay keeps its type", async () => {
  const run = await open();
  const typed = { needsApproval: true, outputSchema: z.object({ id: z.number() }), execute: () => ({ id: 7 }) };
  const { script, model } = scriptOf(PAY, PAY);
  const agent = openaiAgent([openai.tool(payTool(typed))], script);
  const { state, interruptions } = await openai.guard(run, { effects }).run(agent, prompt);
  state.approve(interruptions[0]!, { alwaysApprove: true });
  const { newItems } = await openai.guard(run, { effects }).run(agent, state);
  expect((await stepsOf(store, run))[0]).toMatchObject({ observation: ASKED, status: "ok" });
  expect(newItems.flatMap((item: any) => item.output ?? [])).toEqual([{ id: 7 }, { id: 7 }]);
  expect(model.told[1]).toMatch(/made before/);
});

test("OpenAI Agents: inner agents that run at once each record what they saw, and leave the cursor alone", async () => {
  const options = runOptions();
  const run = await open(options);
  const inner = openaiAgent([openai.tool(payTool())], scriptOf(PAY).script);
  const clerk = openai.asTool(inner, { toolName: "clerk", toolDescription: "Pays" });
  const orders = ["Order 1", "Order 2"];
  const { script } = scriptOf(PAY, orders.map((input) => ["clerk", JSON.stringify({ input })]) as any);
  const effects = { pay: "repeatable", clerk: "unrecorded" } as const;
  const outer = openaiAgent([openai.tool(payTool()), clerk], script);
  await openai.guard(run, { effects, resumeFrom: "checkpoint" }).run(outer, prompt);
  expect((await stepsOf(store, run)).map(({ observation }) => observation[0].content).sort()).toEqual([
    ...orders,
    prompt,
  ]);
  expect((await open(options)).cursor).toMatchObject(ASKED);
});

test("OpenAI Agents: resumed from a session, it repeats no call that the session had not saved", async () => {
  const options = runOptions();
  const session = new MemorySession();
  let runs = 0;
  const tools = [openai.tool(payTool({ execute: () => `paid ${++runs}` }))];
  const ask = (run, script, more = {}) =>
    openai
      .guard(run, { effects: { pay: "repeatable" }, resumeFrom: "framework" })
      .run(openaiAgent(tools, script), prompt, { session, ...more });
  const first = await open(options);
  await ask(first, scriptOf(PAY).script);

  // The second request makes two calls, and its worker is never heard of again.
  const { script, model } = scriptOf(PAY, PAY, PAY);
  await new Promise((stuck) => {
    const callModelInputFilter = ({ modelData }) => (runs === 3 ? new Promise<never>(stuck as any) : modelData);
    void ask(first, script, { callModelInputFilter });
  });
  await ask(await open(options), script);
  expect(model.told.map((text) => text.split("\n").at(-1))).toEqual(["paid 1", "paid 2", "paid 3"]);
});

test("LangGraph: the calls beside one that interrupts do not run again", async () => {
  const run = await open();
  const shell = vi.fn(() => "ran");
  const tools = [
    langchainTool(shell, { name: "shell", schema }),
    langchainTool(() => `paid ${interrupt("Sure?")}`, { name: "pay", schema }),
  ];
  const { script, model } = scriptOf([["shell"], ["shell"], ["pay"]], [["shell"]]);
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("model", async ({ messages }) => ({ messages: [await new ScriptedModel(script).invoke(messages)] }))
    .addNode("tools", langgraph.guard(run, { tools, effects: { ...effects, shell: "repeatable" } }))
    .addEdge(START, "model")
    .addConditionalEdges("model", toolsCondition)
    .addEdge("tools", "model")
    .compile({ checkpointer: new MemorySaver() });
  const thread = { configurable: { thread_id: "1" } };
  await graph.invoke({ messages: [prompt] }, thread);
  await graph.invoke(new Command({ resume: "yes" }), thread);
  expect([model.told, shell.mock.calls.length]).toEqual([["ran", "ran", "paid yes", "ran"], 3]);
});

test.each(["LangChain", "LangGraph"])("%s: a state that may lag a turn is refused before a call runs", async (name) => {
  const pay = vi.fn(() => "paid");
  const tools = [langchainTool(pay, { name: "pay", description: "Pays", schema })];
  const options = { effects: { pay: "repeatable" }, resumeFrom: "framework" } as const;
  async function invoke(config: object) {
    const run = await open();
    const [model, checkpointer] = [new ScriptedModel(scriptOf(PAY).script), new MemorySaver()];
    const agent: any =
      name === "LangChain"
        ? createAgent({ model, tools, checkpointer, middleware: [langchain.guard(run, options)] })
        : new StateGraph(MessagesAnnotation)
            .addNode("model", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
            .addNode("tools", langgraph.guard(run, { ...options, tools }))
            .addEdge(START, "model")
            .addConditionalEdges("model", toolsCondition)
            .addEdge("tools", "model")
            .compile({ checkpointer });
    return run.perform(() => agent.invoke({ messages: [prompt] }, { configurable: { thread_id: "1" }, ...config }));
  }
  await expect(invoke({})).rejects.toThrow(/durability: "sync"/);
  expect(pay).not.toHaveBeenCalled();
  await invoke({ durability: "sync" });
  expect(pay).toHaveBeenCalledOnce();
});
