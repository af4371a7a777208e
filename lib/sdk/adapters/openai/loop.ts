import { AsyncLocalStorage } from "node:async_hooks";
import type { CallModelInputFilter, CallModelInputFilterArgs, ModelInputData } from "@openai/agents";
import type { Bridge } from "@/lib/sdk/adapters/bridge/bridge";
import type { ModelTurn } from "@/lib/sdk/adapters/bridge/turn";
import { misuse } from "@/lib/sdk/errors";
import { annotated, saidIn } from "./items";

/** One call of a runner. Tools are made once and shared by many runs, so they find theirs here. */
export interface Loop {
  bridge: Bridge;
  /** Whether a resumed agent can go on from any of its turns. */
  keepsCursor: boolean;
  /** By tool name: the latest turn of an agent that has the tool. */
  turns: Map<string, ModelTurn>;
  /** The turn that waited for approval, when the runner was given a state. */
  interrupted?: ModelTurn;
  /** By call id. */
  notices: Map<string, string>;
}

export const loops = new AsyncLocalStorage<Loop>();

/** The `invoke` of each tool that the adapter's `tool` has made. Copies of a tool keep it. */
export const guardedInvokes = new WeakSet<object>();

export function currentLoop(): Loop {
  const loop = loops.getStore();
  if (!loop) throw misuse("This tool is guarded, so its agent must be run by guard(run, options).run.");
  return loop;
}

function observe({ agent, modelData }: CallModelInputFilterArgs): Promise<ModelInputData> {
  const { bridge, keepsCursor, turns, notices } = currentLoop();
  return bridge.stopping(async () => {
    const { instructions } = modelData;
    const input = modelData.input.map((item) => annotated(item, notices));
    const system = instructions ? [{ role: "system", content: instructions } as const] : [];
    const turn = { prompt: [...system, ...input.map(saidIn)], cursor: keepsCursor ? input : undefined };
    for (const tool of agent.tools) {
      if (tool.type === "function" && guardedInvokes.has(tool.invoke)) bridge.optionsOf(tool.name);
      else bridge.requireUnrecorded(tool.name, "it was not made by tool from intentlog/sdk/openai-agents");
      turns.set(tool.name, turn);
    }
    for (const { name } of agent.mcpServers) bridge.requireUnrecorded(name, "an MCP server needs intentlog mcp-proxy");
    return { ...modelData, input };
  });
}

/** Notes what the model is sent after the user's `own` filter, and ends the loop of a run that has stopped. */
export function observingFilter(own: CallModelInputFilter | undefined): CallModelInputFilter {
  const filter: CallModelInputFilter = async (turn) =>
    observe({ ...turn, modelData: own ? await own(turn) : turn.modelData });
  // This filter changes no item in place, so it needs no copies.
  filter.preserveInputIdentity = own ? own.preserveInputIdentity : true;
  return filter;
}
