import type { Json } from "@/lib/core/json/value";
import { partsOf, roleOf } from "@/lib/importers/message-parts";
import { objectOf } from "@/lib/importers/source-values";
import type { Role } from "@/lib/importers/transcript";
import { type Attributes, firstOf, structureOf } from "./attributes";
import type { Span } from "./spans";

export interface Said {
  role: Role;
  text: string;
}

/** Only words are read. Calls and their results have spans of their own, and retention rules of their own. */
function wordsOf(part: Json): string | undefined {
  if (typeof part === "string") return part;
  const { type = "text", text, content } = objectOf(part);
  const words = text ?? content;
  return type === "text" && typeof words === "string" ? words : undefined;
}

function said(roleName: Json | undefined, content: Json | undefined): Said[] {
  const role = roleOf({ role: roleName ?? null });
  if (!role || role === "tool") return [];
  const text = partsOf(content).map(wordsOf).filter(Boolean).join("\n");
  return text ? [{ role, text }] : [];
}

/** Text that spells a list of parts is read as those. Any other JSON is what the speaker wrote. */
function spelledParts(value: Json | undefined): Json | undefined {
  const parts = structureOf(value);
  const isPart = (part: Json): boolean =>
    ["type", "text", "toolUse", "toolResult"].some((key) => key in objectOf(part));
  return Array.isArray(parts) && parts.some(isPart) ? parts : value;
}

const listed = (messages: Json | undefined): Said[] =>
  partsOf(structureOf(messages))
    .map(objectOf)
    .flatMap(({ role, parts, content }) => said(role, parts ?? content));

/** OpenInference and OpenLLMetry spread a list over attributes with an index in their names. */
function spread(attributes: Attributes, key: (index: number) => string): Said[] {
  const messages: Said[] = [];
  for (let index = 0; attributes.has(`${key(index)}.role`); index++) {
    const at = key(index);
    const parts = [spelledParts(attributes.get(`${at}.content`)) ?? null].flat();
    for (let part = 0; attributes.has(`${at}.contents.${part}.message_content.type`); part++) {
      parts.push(attributes.get(`${at}.contents.${part}.message_content.text`) ?? null);
    }
    messages.push(...said(attributes.get(`${at}.role`), parts));
  }
  return messages;
}

/** What a model or an agent was told. Its own earlier replies come from the spans in which it made them. */
export function inputsOf({ attributes, events }: Span): Said[] {
  const { system, prompt, messages } = objectOf(structureOf(attributes.get("ai.prompt")));
  return [
    ...said("system", spelledParts(attributes.get("gen_ai.system_instructions")) ?? system),
    ...(Array.isArray(prompt) ? listed(prompt) : said("user", prompt)),
    ...listed(firstOf(attributes, "gen_ai.input.messages", "ai.prompt.messages") ?? messages),
    ...spread(attributes, (index) => `llm.input_messages.${index}.message`),
    ...spread(attributes, (index) => `gen_ai.prompt.${index}`),
    ...events.flatMap(({ name, attributes }) => [
      ...said(/^gen_ai\.(\w+)\.message$/.exec(name)?.[1], spelledParts(attributes.get("content"))),
      ...listed(attributes.get("gen_ai.input.messages")),
    ]),
  ].filter(({ role }) => role !== "assistant");
}

export function repliesOf({ attributes, events }: Span): Said[] {
  return [
    ...listed(attributes.get("gen_ai.output.messages")),
    ...said("assistant", attributes.get("ai.response.text")),
    ...spread(attributes, (index) => `llm.output_messages.${index}.message`),
    ...spread(attributes, (index) => `gen_ai.completion.${index}`),
    ...events.flatMap(({ name, attributes }) => [
      ...(name === "gen_ai.choice" ? said("assistant", spelledParts(attributes.get("message"))) : []),
      ...listed(attributes.get("gen_ai.output.messages")),
    ]),
  ].filter(({ role }) => role === "assistant");
}
