import { AIMessage, type BaseMessage, type ToolCall, ToolMessage } from "@langchain/core/messages";
import { ToolInputParsingException } from "@langchain/core/tools";
import { getConfig, isGraphBubbleUp, isGraphInterrupt } from "@langchain/langgraph";
import type { Bridge } from "@/lib/sdk/adapters/bridge/bridge";
import { failureText, messageOf, noticeOf } from "@/lib/sdk/adapters/bridge/notice";
import { type ModelTurn, textOf } from "@/lib/sdk/adapters/bridge/turn";
import { misuse, ToolFailure } from "@/lib/sdk/errors";
import { argumentTextOf, saidIn } from "./messages";
import { recordedOf, replyOf, type ToolReply } from "./results";

export interface ToolRequest {
  call: ToolCall;
  /** Whether the agent has a tool of that name. */
  isKnown: boolean;
  messages: BaseMessage[];
}

const failed = ({ id = "", name }: ToolCall, content: string): ToolMessage =>
  new ToolMessage({ status: "error", content, tool_call_id: id, name });

/** Arguments that the schema refuses never reach the tool, and LangGraph runs an interrupted tool again from its start. */
function hadNoEffect(error: unknown): boolean {
  const inner = (error as { toolError?: unknown } | undefined)?.toolError ?? error;
  return inner instanceof ToolInputParsingException || (error instanceof Error && isGraphInterrupt(error));
}

/** By default LangGraph saves a turn while the next one runs, so a crash can lose a turn that is checkpointed here. */
function requireDurableState(): void {
  const config = getConfig() as { durability?: string; configurable?: { thread_id?: unknown } } | undefined;
  if (config?.durability === "sync" && config.configurable?.thread_id !== undefined) return;
  throw misuse(
    'With resumeFrom: "framework", run the graph with a checkpointer, a thread_id and durability: "sync". Otherwise a crash could repeat a repeatable call.',
  );
}

/** Guards tool calls for both the middleware and the tool node. */
export class ToolCalls {
  private readonly turns = new WeakMap<BaseMessage, ModelTurn>();

  constructor(private readonly bridge: Bridge) {}

  /** Notes what the model was really sent, which other middleware may have made differ from the state. */
  heard(reply: BaseMessage, prompt: BaseMessage[]): void {
    this.turns.set(reply, { prompt: prompt.map(saidIn) });
  }

  async guard({ call, isKnown, messages }: ToolRequest, invoke: () => Promise<ToolReply>): Promise<ToolReply> {
    if (!isKnown && !this.bridge.declares(call.name)) return failed(call, `There is no tool named ${call.name}.`);
    if (!(await this.bridge.stopping(async () => this.bridge.optionsOf(call.name)))) {
      return invoke().catch((error: unknown) => {
        if (error instanceof Error && isGraphBubbleUp(error)) throw error;
        return failed(call, messageOf(error));
      });
    }

    if (this.bridge.reliesOnSavedState) await this.bridge.stopping(async () => requireDurableState());

    let reply: ToolReply | undefined;
    let thrown: unknown;
    const outcome = await this.bridge.call(
      { tool: call.name, args: call.args, ...this.originOf(call, messages) },
      async () => {
        reply = await invoke().catch((error: unknown) => {
          thrown = error;
          throw hadNoEffect(error) ? new ToolFailure(messageOf(error), { retryable: true }) : error;
        });
        if (ToolMessage.isInstance(reply) && reply.status === "error") throw new Error(textOf(reply.content));
        return recordedOf(reply);
      },
    );
    if (thrown instanceof Error && isGraphBubbleUp(thrown)) throw thrown;
    if (outcome.status !== "ok") return failed(call, failureText(outcome));
    return reply ?? replyOf(outcome.value, call, noticeOf(outcome));
  }

  private originOf(call: ToolCall, messages: BaseMessage[]): { turn: ModelTurn; argsText?: string } {
    const index = messages.findLastIndex((message) => AIMessage.isInstance(message));
    const reply = messages[index] as AIMessage | undefined;
    const cursor = reply ? messages.slice(0, index) : messages;
    const turn = (reply && this.turns.get(reply)) ?? { prompt: cursor.map(saidIn) };
    turn.cursor = cursor;
    if (reply) this.turns.set(reply, turn);
    return { turn, argsText: argumentTextOf(reply, call) };
  }
}
