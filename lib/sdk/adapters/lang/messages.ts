import { isDeepStrictEqual } from "node:util";
import type { AIMessage, AIMessageChunk, BaseMessage, ToolCall } from "@langchain/core/messages";
import { plainContent, type Said } from "@/lib/sdk/adapters/bridge/turn";

const ROLES: Record<string, Said["role"]> = { system: "system", ai: "assistant", tool: "tool" };

export function saidIn({ type, name, content }: BaseMessage): Said {
  const role = ROLES[type] ?? "user";
  return { role, tool: role === "tool" ? name : undefined, content: plainContent(content) };
}

function spells(text: string | undefined, args: unknown): boolean {
  try {
    return isDeepStrictEqual(JSON.parse(text ?? ""), args);
  } catch {
    return false;
  }
}

/** The model's own text, where the provider's package keeps it and nothing has edited the call since. */
export function argumentTextOf(message: AIMessage | undefined, { id, args }: ToolCall): string | undefined {
  const streamed = (message as AIMessageChunk | undefined)?.tool_call_chunks ?? [];
  const completions = message?.additional_kwargs.tool_calls ?? [];
  const responses = [message?.response_metadata.output ?? []].flat() as { call_id?: string; arguments?: string }[];
  return [
    ...streamed.map((chunk) => (chunk.id === id ? chunk.args : undefined)),
    ...completions.map((call) => (call.id === id ? call.function?.arguments : undefined)),
    ...responses.map((item) => (item.call_id === id ? item.arguments : undefined)),
  ].find((text) => text !== undefined && spells(text, args));
}
