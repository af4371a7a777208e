import { tool as langchainTool } from "@langchain/core/tools";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { Agent, tool as plainOpenaiTool, Runner } from "@openai/agents";
import { generateText, stepCountIs, streamText, type ToolSet } from "ai";
import { createAgent } from "langchain";
import type { z } from "zod";
import * as aiModel from "@/examples/frameworks/models/ai-sdk";
import { ScriptedModel } from "@/examples/frameworks/models/langchain";
import * as openaiModel from "@/examples/frameworks/models/openai-agents";
import type { Script } from "@/examples/frameworks/models/script";
import type { Run } from "@/lib/sdk";
import * as ai from "@/lib/sdk/adapters/ai";
import type { AdapterOptions } from "@/lib/sdk/adapters/bridge/bridge";
import * as langchain from "@/lib/sdk/adapters/langchain";
import * as langgraph from "@/lib/sdk/adapters/langgraph";
import * as openai from "@/lib/sdk/adapters/openai-agents";

const MOST_TURNS = 100;

/** One agent, told in no framework's terms. */
export interface Job extends AdapterOptions {
  system: string;
  prompt: string;
  schema: z.ZodObject;
  tools: Record<string, (args: unknown) => unknown>;
  script: Script;
}

/** Runs the job's loop to its end. Without a run, it uses no adapter. */
export type Framework = (job: Job, run?: Run) => Promise<unknown>;

function aiOptions(job: Job, run?: Run): Parameters<typeof generateText>[0] & Parameters<typeof streamText>[0] {
  const tools: ToolSet = {};
  for (const [name, execute] of Object.entries(job.tools)) tools[name] = { inputSchema: job.schema, execute };
  const plain = { model: aiModel.scriptedModel(job.script), tools };
  const prompt = (run?.cursor as never) ?? job.prompt;
  return {
    ...(run ? ai.guard(run, { ...job, ...plain }) : plain),
    system: job.system,
    prompt,
    stopWhen: stepCountIs(MOST_TURNS),
  };
}

const langchainTools = ({ tools, schema }: Job): ToolNode["tools"] =>
  Object.entries(tools).map(([name, execute]) => langchainTool(async (args) => execute(args), { name, schema }));

const recursionLimit = 2 * MOST_TURNS;

export const FRAMEWORKS = {
  "AI SDK": (job, run) => generateText(aiOptions(job, run)),
  "AI SDK, streaming": async (job, run) => streamText({ ...aiOptions(job, run), onError() {} }).text,
  LangChain: (job, run) =>
    createAgent({
      model: new ScriptedModel(job.script),
      systemPrompt: job.system,
      tools: langchainTools(job),
      middleware: run ? [langchain.guard(run, job)] : [],
    }).invoke({ messages: (run?.cursor as never) ?? job.prompt }, { recursionLimit }),
  LangGraph(job, run) {
    const [model, tools] = [new ScriptedModel(job.script), langchainTools(job)];
    return new StateGraph(MessagesAnnotation)
      .addNode("model", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
      .addNode("tools", run ? langgraph.guard(run, { ...job, tools }) : new ToolNode(tools))
      .addEdge(START, "model")
      .addConditionalEdges("model", toolsCondition)
      .addEdge("tools", "model")
      .compile()
      .invoke({ messages: (run?.cursor as never) ?? [["system", job.system], job.prompt] }, { recursionLimit });
  },
  "OpenAI Agents"(job, run) {
    const tool = run ? openai.tool : plainOpenaiTool;
    const agent = new Agent({
      name: "Agent",
      instructions: job.system,
      model: openaiModel.scriptedModel(job.script),
      tools: Object.entries(job.tools).map(([name, execute]) =>
        tool({ name, description: name, parameters: job.schema, execute }),
      ),
    });
    const runner = run ? openai.guard(run, job) : new Runner();
    return runner.run(agent, (run?.cursor as never) ?? job.prompt, { maxTurns: MOST_TURNS });
  },
} satisfies Record<string, Framework>;
