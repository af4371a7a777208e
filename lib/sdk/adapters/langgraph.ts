import { AIMessage, type BaseMessage, type ToolCall } from "@langchain/core/messages";
import type { LangGraphRunnableConfig } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { misuse } from "@/lib/sdk/errors";
import type { Run } from "@/lib/sdk/runs/run";
import { type AdapterOptions, Bridge } from "./bridge/bridge";
import { asText } from "./bridge/notice";
import type { ToolReply } from "./lang/results";
import { ToolCalls } from "./lang/tool-calls";

export interface GuardOptions extends AdapterOptions {
  tools: ToolNode["tools"];
}

class GuardedToolNode extends ToolNode {
  /** When one call interrupts, the graph runs the whole node again. The others keep their replies until it is through. */
  private readonly replies = new Map<string, Promise<ToolReply>>();

  constructor(
    tools: ToolNode["tools"],
    private readonly calls: ToolCalls,
  ) {
    // Left to itself, the node turns a throw into a message, and a failed write would look done.
    super(tools, { handleToolErrors: false });
  }

  protected override async run(input: unknown, config: LangGraphRunnableConfig): Promise<unknown> {
    const output = await super.run(input, config);
    this.replies.clear();
    return output;
  }

  protected override runTool(call: ToolCall, config: LangGraphRunnableConfig, state: unknown): Promise<ToolReply> {
    const messages = Array.isArray(state) ? state : (state as { messages?: BaseMessage[] }).messages;
    if (!messages) throw misuse("A Send to the tool node must carry the state's messages, for the observation.");
    const isKnown = this.tools.some(({ name }) => name === call.name);
    const ask = (): Promise<ToolReply> =>
      this.calls.guard({ call, isKnown, messages }, () => super.runTool(call, config, state));

    const turn = messages.findLast((message) => AIMessage.isInstance(message));
    const place = (turn as AIMessage | undefined)?.tool_calls?.indexOf(call) ?? -1;
    if (!turn?.id || place < 0) return ask();
    const key = asText([turn.id, place, call.name, call.args]);
    const reply = this.replies.get(key)?.catch(ask) ?? ask();
    this.replies.set(key, reply);
    return reply;
  }
}

/** Takes the place of `new ToolNode(tools)` in a graph. */
export function guard(run: Run, options: GuardOptions): ToolNode {
  const bridge = new Bridge(run, options);
  for (const { name } of options.tools) bridge.optionsOf(name);
  return new GuardedToolNode(options.tools, new ToolCalls(bridge));
}
