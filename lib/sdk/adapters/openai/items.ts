import type { AgentInputItem } from "@openai/agents";
import { withNotice } from "@/lib/sdk/adapters/bridge/notice";
import { plainContent, type Said } from "@/lib/sdk/adapters/bridge/turn";

export function saidIn(item: AgentInputItem): Said {
  if ("role" in item) return { role: item.role as Said["role"], content: plainContent(item.content) };
  const isResult = /_(?:result|output)$/.test(item.type);
  if (!isResult) return { role: "assistant", content: item };
  const { name, output = item } = item as { name?: string; output?: unknown };
  return { role: "tool", tool: name, content: plainContent(output) };
}

/** The history of an interrupted run ends with the reply that waits, and with any results that it has so far. */
export function beforeTheLastReply(history: AgentInputItem[]): AgentInputItem[] {
  const roles = history.map((item) => saidIn(item).role);
  let end = roles.lastIndexOf("assistant");
  while (roles[end - 1] === "assistant") end--;
  return end < 0 ? history : history.slice(0, end);
}

/** Puts each call's notice ahead of its result. The program's own copy of the result keeps its type. */
export function annotated(item: AgentInputItem, notices: Map<string, string>): AgentInputItem {
  const notice = item.type === "function_call_result" && notices.get(item.callId);
  if (!notice) return item;
  const { output } = item;
  const text = Array.isArray(output) ? undefined : plainContent(output);
  const told = Array.isArray(output)
    ? [{ type: "input_text", text: notice }, ...output]
    : typeof text === "string" && { type: "text", text: withNotice(notice, text) };
  return told ? ({ ...item, output: told } as AgentInputItem) : item;
}
