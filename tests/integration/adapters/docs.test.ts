import { readFileSync } from "node:fs";
import { tool } from "@langchain/core/tools";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { toolsCondition } from "@langchain/langgraph/prebuilt";
import { Agent } from "@openai/agents";
import { generateText, stepCountIs } from "ai";
import { createAgent } from "langchain";
import { expect, test } from "vitest";
import { z } from "zod";
import * as aiModel from "@/examples/frameworks/models/ai-sdk";
import { ScriptedModel } from "@/examples/frameworks/models/langchain";
import * as openaiModel from "@/examples/frameworks/models/openai-agents";
import { allowAll, clientOf, summaryOf } from "../../support/sdk";
import { storeForFile } from "../../support/store";
import { scriptOf } from "./support";

const store = storeForFile();
const page = readFileSync(new URL("../../../docs/adapters.md", import.meta.url), "utf8");
const schema = z.object({ n: z.number() });
const execute = () => "refunded";
const { script } = scriptOf([["refund"]]);
const chat = { model: new ScriptedModel(script), tools: [tool(execute, { name: "refund", schema })] };

const GIVEN = {
  ai: {
    generateText,
    stepCountIs,
    model: aiModel.scriptedModel(script),
    tools: { refund: { inputSchema: schema, execute } },
  },
  langchain: { ...chat, createAgent },
  langgraph: {
    ...chat,
    graph: new StateGraph<any, any, any, string>(MessagesAnnotation)
      .addNode("model", async ({ messages }) => ({ messages: [await chat.model.invoke(messages)] }))
      .addEdge(START, "model")
      .addConditionalEdges("model", toolsCondition)
      .addEdge("tools", "model"),
  },
  "openai-agents": {
    Agent,
    model: openaiModel.scriptedModel(script),
    definitions: [{ name: "refund", description: "Refunds", parameters: schema, execute }],
  },
};

test.for(Object.entries(GIVEN))("the %s snippet records a run", async ([runId, given]) => {
  const snippets = [...page.matchAll(/```js\n(.*?)\n```/gs)].map(([, code]) => code!);
  const code = snippets.find((snippet) => snippet.includes(`"intentlog/sdk/${runId}"`))!.replace(/^import .*/gm, "");
  const { log } = clientOf(store);
  const adapter = await import(`../../../lib/sdk/adapters/${runId}.ts`);
  const shared = { log, connect: () => log, runId, prompt: "Refund", policy: allowAll, effects: { refund: "once" } };
  const scope = { ...shared, ...adapter, ...given };
  const AsyncFunction: any = (async () => {}).constructor;
  await new AsyncFunction(...Object.keys(scope), `{${code}}`)(...Object.values(scope));
  const { body } = await store.key.get(`/resume-target?runId=${runId}`);
  expect(await summaryOf(store, body)).toMatchObject({ steps: 1, errors: 0, termination: "completed" });
});
