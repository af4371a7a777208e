import { generateText, type ModelMessage, stepCountIs, tool } from "ai";
import { connect, currentCall } from "intentlog/sdk";
import { guard } from "intentlog/sdk/ai";
import { scriptedModel } from "./models/ai-sdk";
import { effects, GOAL, getOrder, order, pay, payment, runOptions, script } from "./refund";

const model = scriptedModel(script);
const tools = {
  get_order: tool({ inputSchema: order, execute: getOrder }),
  charge: tool({ inputSchema: payment, execute: (args) => pay("charge", args, currentCall()) }),
  refund: tool({ inputSchema: payment, execute: (args) => pay("refund", args, currentCall()) }),
};

const { text } = await connect().run(runOptions, (run) =>
  generateText({
    ...guard(run, { model, tools, effects, resumeFrom: "checkpoint" }),
    prompt: (run.cursor as ModelMessage[] | undefined) ?? GOAL,
    stopWhen: stepCountIs(10),
    experimental_telemetry: { isEnabled: false },
  }),
);
console.log(text);
