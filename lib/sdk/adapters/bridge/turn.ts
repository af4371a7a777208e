/** One message of a conversation, without ids, so that two runs which saw the same have the same digest. */
export interface Said {
  role: "system" | "user" | "assistant" | "tool";
  tool?: string;
  content: unknown;
}

/** One reply of the model. Its calls share this object. */
export interface ModelTurn {
  /** What the model was sent. */
  prompt: Said[];
  /** The same in the framework's own form, if a resumed agent can go on from this turn. */
  cursor?: unknown;
}

/** Everything that is new to the model since it last spoke. */
export const observationOf = (prompt: Said[]): Said[] =>
  prompt.slice(prompt.findLastIndex(({ role }) => role === "assistant") + 1);

/** Every framework spells content as a string, or as parts of which some have `text`. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content.flatMap((part) => (typeof part?.text === "string" ? [part.text] : [])).join("\n");
}

/** Drops a wrapper that holds nothing but text. */
export function plainContent(content: unknown): unknown {
  const parts = [content].flat() as ({ text?: unknown } | null)[];
  return parts.length === 1 && typeof parts[0]?.text === "string" ? parts[0].text : content;
}
