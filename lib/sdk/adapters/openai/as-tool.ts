import type { Agent, AgentOutputType, FunctionTool } from "@openai/agents";
import { currentLoop, loops, observingFilter } from "./loop";

/** Takes the place of `agent.asTool(options)`. Each call is a loop of its own, since several may run at once. */
export function asTool<Context, Output extends AgentOutputType>(
  agent: Agent<Context, Output>,
  options: Parameters<Agent<Context, Output>["asTool"]>[0],
): FunctionTool<Context> {
  const own = options.runOptions?.callModelInputFilter ?? options.runConfig?.callModelInputFilter;
  const runOptions = { ...options.runOptions, callModelInputFilter: observingFilter(own) };
  const made = agent.asTool({ ...options, runOptions } as never) as unknown as FunctionTool<Context>;
  const { invoke } = made;
  // A cursor from here would start the outer agent on the inner one's conversation.
  made.invoke = (...call) => loops.run({ ...currentLoop(), keepsCursor: false, turns: new Map() }, invoke, ...call);
  return made;
}
