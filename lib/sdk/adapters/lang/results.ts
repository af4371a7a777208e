import { type ToolCall, ToolMessage } from "@langchain/core/messages";
import { Command, type CommandParams, isCommand } from "@langchain/langgraph";
import { asText, withNotice } from "@/lib/sdk/adapters/bridge/notice";

export type ToolReply = ToolMessage | Command;

type Content = ToolMessage["content"];

interface Whole {
  intentlogReply: 1;
  content: Content;
  artifact?: unknown;
  command?: CommandParams;
}

/** The text alone, unless the tool gave blocks or an artifact, or steered the graph. */
export function recordedOf(reply: ToolReply): string | Whole {
  if (!isCommand(reply)) {
    const { content, artifact } = reply;
    return typeof content === "string" && artifact === undefined ? content : { intentlogReply: 1, content, artifact };
  }
  const given = reply.update ?? {};
  const { messages = [], ...update } = Array.isArray(given) ? Object.fromEntries(given) : given;
  const { content = "", artifact } = [messages].flat().findLast(ToolMessage.isInstance) ?? {};
  return { intentlogReply: 1, content, artifact, command: { update, goto: reply.goto, graph: reply.graph } };
}

/** A recorded result as the reply to a new call. One that settled a doubt may be any value. */
export function replyOf(recorded: unknown, { id = "", name }: ToolCall, notice = ""): ToolReply {
  const isWhole = Object.hasOwn(Object(recorded), "intentlogReply");
  const { content, artifact, command } = (isWhole ? recorded : { content: asText(recorded) }) as Whole;
  const told = Array.isArray(content) ? [{ type: "text", text: notice }, ...content] : withNotice(notice, content);
  const message = new ToolMessage({ status: "success", content: told, artifact, tool_call_id: id, name });
  return command ? new Command({ ...command, update: { ...command.update, messages: [message] } }) : message;
}
