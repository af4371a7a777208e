import { tryParseJson } from "@/lib/core/json/parse";
import type { LineSpan } from "./views";

export interface CedarStatement {
  id: string;
  text: string;
  span: LineSpan;
}

const TOKEN = /\/\/[^\n]*|"(?:[^"\\]|\\[\s\S]?)*"?|\w+|\n|\S/g;

function idOf(tokens: readonly string[]): string | undefined {
  const at = tokens.findIndex(
    (token, index) => token === "@" && tokens[index + 1] === "id" && tokens[index + 2] === "(",
  );
  const literal = at < 0 ? "" : (tokens[at + 3] ?? "");
  const parsed = tryParseJson(literal);
  return (typeof parsed === "string" ? parsed : literal.slice(1, -1)) || undefined;
}

/** Each policy of a Cedar text, named by its `@id`, or else by its place as Cedar names it. It checks no syntax. */
export function cedarStatements(text: string): CedarStatement[] {
  const statements: CedarStatement[] = [];
  let line = 1;
  let open: { offset: number; line: number; tokens: string[] } | undefined;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token !== "\n" && !token.startsWith("//")) {
      open ??= { offset: index, line, tokens: [] };
      open.tokens.push(token);
    }
    line += token.split("\n").length - 1;
    if (token !== ";" || !open) continue;
    const id = idOf(open.tokens) ?? `policy${statements.length}`;
    statements.push({ id, text: text.slice(open.offset, index + 1), span: [open.line, line] });
    open = undefined;
  }
  return statements;
}
