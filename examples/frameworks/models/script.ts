export interface ScriptedCall {
  tool: string;
  argsText: string;
}

/** Stands in for a language model. It gets the tool results in the conversation, and makes calls or answers. */
export type Script = (results: string[]) => ScriptedCall[] | string;

let calls = 0;

/** As with a real model, no id comes twice, even in another process. */
export const newCallId = (): string => `call_${process.pid}_${++calls}`;

export const asText = (content: unknown): string => (typeof content === "string" ? content : JSON.stringify(content));
