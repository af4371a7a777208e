import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import type { ChatResult } from "@langchain/core/outputs";
import { asText, newCallId, type Script } from "./script";

// LangChain sends traces to LangSmith when one of these is "true".
for (const name of ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"]) {
  process.env[name] = "false";
}

export class ScriptedModel extends BaseChatModel {
  constructor(private readonly script: Script) {
    super({});
  }

  _llmType(): string {
    return "scripted";
  }

  override bindTools(): this {
    return this;
  }

  async _generate(messages: BaseMessage[]): Promise<ChatResult> {
    const reply = this.script(messages.flatMap(({ type, content }) => (type === "tool" ? asText(content) : [])));
    if (typeof reply === "string") return { generations: [{ text: reply, message: new AIMessage(reply) }] };
    const calls = reply.map(({ tool, argsText }) => ({ id: newCallId(), name: tool, arguments: argsText }));
    // As a Chat Completions provider gives them: parsed, and also as written.
    const message = new AIMessage({
      content: "",
      tool_calls: calls.map(({ id, name, arguments: text }) => ({ id, name, args: JSON.parse(text) })),
      additional_kwargs: { tool_calls: calls.map(({ id, ...call }) => ({ id, type: "function", function: call })) },
    });
    return { generations: [{ text: "", message }] };
  }
}
