import { Agent, type AgentInputItem } from "@openai/agents";
import { connect, currentCall } from "intentlog/sdk";
import { guard, tool } from "intentlog/sdk/openai-agents";
import { scriptedModel } from "./models/openai-agents";
import { effects, GOAL, getOrder, order, pay, payment, runOptions, script } from "./refund";

const paymentTool = (name: "charge" | "refund"): Agent["tools"][number] =>
  tool({ name, description: `Make a ${name}`, parameters: payment, execute: (args) => pay(name, args, currentCall()) });

const agent = new Agent({
  name: "Returns",
  model: scriptedModel(script),
  tools: [
    tool({ name: "get_order", description: "Look up an order", parameters: order, execute: getOrder }),
    paymentTool("charge"),
    paymentTool("refund"),
  ],
});

const { finalOutput } = await connect().run(runOptions, (run) =>
  guard(run, { effects, resumeFrom: "checkpoint" }).run(agent, (run.cursor as AgentInputItem[] | undefined) ?? GOAL),
);
console.log(finalOutput);
