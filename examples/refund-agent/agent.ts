// One worker of a refund agent. Start it again with the same RUN_ID, and it goes on from where the last one stopped.
// It needs INTENTLOG_URL, INTENTLOG_API_KEY and PAYMENTS_URL. With CUSTOMER_SESSION, a resume needs a person.
import { connect, NotResumedError, type Run } from "intentlog/sdk";
import { type Message, scriptedModel } from "./model";
import { type Args, GOAL, getOrder, pay, runOptions } from "./shop";

const { CUSTOMER_SESSION } = process.env;
const PAYMENT = { effect: "once", timeoutSeconds: 10 } as const;

async function agent(run: Run<Message[]>): Promise<string> {
  const tools = {
    get_order: run.tool("get_order", { effect: "read" }, getOrder),
    charge: run.tool("charge", PAYMENT, (args: Args, call) => pay("charge", args, call)),
    refund: run.tool("refund", PAYMENT, (args: Args, call) => pay("refund", args, call)),
  };

  if (CUSTOMER_SESSION) run.intent.useAuthority("session", CUSTOMER_SESSION);
  if (!run.cursor) run.intent.obligations.set("refund", "Refund the order once its label is paid for");
  const messages = run.cursor ?? [{ role: "user", content: GOAL }];
  run.checkpointEachStep(() => messages);

  for (;;) {
    run.observe(messages.at(-1)?.content);
    const reply = scriptedModel(messages);
    if ("text" in reply) {
      run.intent.obligations.delete("refund");
      await run.checkpoint(messages);
      return reply.text;
    }
    const outcome = await tools[reply.tool].outcome(reply.args);
    if (outcome.status !== "ok") throw outcome.error;
    console.log(`Step ${outcome.step}: ${reply.tool}${outcome.replayed ? " was already done, and is replayed" : ""}.`);
    messages.push({ role: "tool", tool: reply.tool, content: outcome.value });
  }
}

try {
  console.log(await connect().run(runOptions, agent));
} catch (error) {
  if (!(error instanceof NotResumedError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
