import { structuredPatch } from "diff";
import type { DiffLine, PolicyDiff, PolicyText } from "./views";

type Version = Pick<PolicyText, "text" | "rules">;

// A diff costs the square of its edits. Past this many, the texts are shown as one replaced by the other.
const MAX_EDITS = 2_000;

export const linesOfPolicy = (text: string): string[] => text.replace(/\n$/, "").split("\n");

function hunksOf(before: string, after: string): DiffLine[][] {
  const marked = (text: string, mark: string): string[] => linesOfPolicy(text).map((line) => mark + line);
  const hunks = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MAX_EDITS })?.hunks ?? [
    { oldStart: 1, newStart: 1, lines: [...marked(before, "-"), ...marked(after, "+")] },
  ];
  return hunks.map(({ oldStart, newStart, lines }) =>
    lines.map((line) => ({
      change: line[0] === "+" ? "added" : line[0] === "-" ? "removed" : "kept",
      text: line.slice(1),
      before: line[0] === "+" ? null : oldStart++,
      after: line[0] === "-" ? null : newStart++,
    })),
  );
}

/** Rules that share a statement share its text, which is made once. */
function textsOfRules({ text, rules }: Version): Map<string, string[]> {
  const lines = linesOfPolicy(text);
  const made = new Map<string, string>();
  const textOf = ([first, last]: number[]): string => {
    const key = `${first}-${last}`;
    if (!made.has(key)) made.set(key, lines.slice((first as number) - 1, last).join("\n"));
    return made.get(key) as string;
  };
  return new Map(rules.map(({ id, spans }) => [id, spans.map(textOf)]));
}

export function diffPolicies(before: Version, after: Version): PolicyDiff {
  const [was, is] = [textsOfRules(before), textsOfRules(after)];
  const differ = (a: string[], b: string[]): boolean => a.length !== b.length || a.some((text, at) => text !== b[at]);
  const rules = {
    added: [...is.keys()].filter((id) => !was.has(id)),
    removed: [...was.keys()].filter((id) => !is.has(id)),
    changed: [...is].flatMap(([id, texts]) => (differ(was.get(id) ?? texts, texts) ? id : [])),
  };
  return { rules, hunks: hunksOf(before.text, after.text) };
}
