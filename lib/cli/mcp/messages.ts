import { isJsonObject } from "@/lib/core/json/value";
import { membersOf } from "./members";

export const RPC = { parse: -32700, request: -32600, params: -32602, internal: -32603 } as const;

/** A JSON-RPC message. It is passed on as `text`, and never written anew. */
export interface Message {
  text: string;
  /** As written. */
  id?: string;
  method?: string;
}

export interface ToolCall extends Message {
  id: string;
  tool: string;
  argsText: string;
}

export type Reading =
  | { kind: "call"; message: ToolCall }
  | { kind: "other"; message: Message; params?: string }
  | { kind: "refused"; answer: string };

/** A server echoes an id's value, which may have another spelling. */
export const idKey = (id: unknown): string => JSON.stringify(id);

export const resultAnswer = (id: string, result: string): string => `{"jsonrpc":"2.0","id":${id},"result":${result}}`;

export const errorAnswer = (id: string, error: { code: number; message: string; data?: unknown }): string =>
  `{"jsonrpc":"2.0","id":${id},"error":${JSON.stringify(error)}}`;

export function parsed(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}

const refused = (code: number, message: string, id = "null"): Reading => ({
  kind: "refused",
  answer: errorAnswer(id, { code, message: `intentlog did not pass this on: ${message}` }),
});

/** Searched in place of a parsed batch, which would hide the first of two equal keys. */
const unescaped = (json: string): string => json.replace(/\\(?:u.{4}|.)/g, (sequence) => JSON.parse(`"${sequence}"`));

/** Whatever a server might take for a tool call is either read as one, or refused. */
export function readFromClient(text: string): Reading {
  const value = parsed(text);
  if (value === undefined || text.includes("\r")) return refused(RPC.parse, "it is not one line of JSON.");
  if (Array.isArray(value)) {
    const holdsCall = unescaped(text).includes("tools/call");
    return holdsCall ? refused(RPC.request, "send tool calls one by one.") : { kind: "other", message: { text } };
  }
  const members = isJsonObject(value) ? membersOf(text) : undefined;
  if (!members) return refused(RPC.request, "a message must be an object in which no key comes twice.");
  const [id, method, params = ""] = [members.get("id"), parsed(members.get("method")), members.get("params")];
  const message = { text, id, method: typeof method === "string" ? method : undefined };
  if (method !== "tools/call") return { kind: "other", message, params };

  if (id === undefined || id === "null") return refused(RPC.request, "a tool call needs an id.");
  const given = params.startsWith("{") ? membersOf(params) : undefined;
  const tool = parsed(given?.get("name"));
  if (typeof tool !== "string") return refused(RPC.params, "a tool call needs one name, and no key twice.", id);
  return { kind: "call", message: { ...message, id, tool, argsText: given?.get("arguments") ?? "{}" } };
}

export interface Answer {
  id: unknown;
  result?: { isError?: boolean; protocolVersion?: string; tools?: { name: string }[]; nextCursor?: string };
  error?: { code?: number };
}

/** Undefined for anything else that a server sends: its own requests use ids too. */
export function answerIn(text: string): Answer | undefined {
  const value = parsed(text);
  return isJsonObject(value) && "id" in value && !("method" in value) ? (value as unknown as Answer) : undefined;
}
