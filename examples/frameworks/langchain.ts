import { connect } from "intentlog/sdk";
import { guard } from "intentlog/sdk/langchain";
import { type BaseMessage, createAgent } from "langchain";
import { tools } from "./langchain-tools";
import { ScriptedModel } from "./models/langchain";
import { effects, GOAL, runOptions, script } from "./refund";

const model = new ScriptedModel(script);

const { messages } = await connect().run(runOptions, (run) => {
  const agent = createAgent({ model, tools, middleware: [guard(run, { effects, resumeFrom: "checkpoint" })] });
  return agent.invoke({ messages: (run.cursor as BaseMessage[] | undefined) ?? GOAL });
});
console.log(messages.at(-1)?.text);
