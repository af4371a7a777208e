import type { BaseMessage } from "@langchain/core/messages";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { toolsCondition } from "@langchain/langgraph/prebuilt";
import { connect } from "intentlog/sdk";
import { guard } from "intentlog/sdk/langgraph";
import { tools } from "./langchain-tools";
import { ScriptedModel } from "./models/langchain";
import { effects, GOAL, runOptions, script } from "./refund";

const model = new ScriptedModel(script);

const { messages } = await connect().run(runOptions, (run) =>
  new StateGraph(MessagesAnnotation)
    .addNode("model", async (state) => ({ messages: [await model.invoke(state.messages)] }))
    .addNode("tools", guard(run, { tools, effects, resumeFrom: "checkpoint" }))
    .addEdge(START, "model")
    .addConditionalEdges("model", toolsCondition)
    .addEdge("tools", "model")
    .compile()
    .invoke({ messages: (run.cursor as BaseMessage[] | undefined) ?? [GOAL] }),
);
console.log(messages.at(-1)?.text);
