import { cedarStatements } from "./cedar-statements";
import type { LineSpan, PolicyLanguage, PolicyRule } from "./views";

type Mention = { id: string; span: LineSpan };

const REGO_RULE = /^\s*#.*|(?:"rule"\s*:|\brule\s*:?=)\s*"([^"\\]+)"/g;
const NAME = /[\p{L}\p{N}_](?:[\p{L}\p{N}_.:/-]*[\p{L}\p{N}_])?/gu;
const QUOTED = /"([^"]+)"|'([^']+)'/g;

/** A decision names no rule unless the policy returns one, so this looks for `"rule": "NAME"` in top-level statements. */
function regoMentions(lines: readonly string[]): Mention[] {
  let span: LineSpan = [1, 1];
  return lines.flatMap((line, index) => {
    if (/^[A-Za-z_]/.test(line)) span = [index + 1, index + 1];
    else if (/^[^#]/.test(line) && line.trim()) span[1] = index + 1;
    return [...line.matchAll(REGO_RULE)].flatMap(([, id]) => (id ? { id, span } : []));
  });
}

/** In any other language, a rule runs from the first line that names it to a blank line or the next rule. */
function namedMentions(lines: readonly string[], ids: readonly string[]): Mention[] {
  const sought = new Set(ids);
  let span: LineSpan | undefined;
  return lines.flatMap((line, index) => {
    const words = [...(line.match(NAME) ?? []), ...[...line.matchAll(QUOTED)].map(([quoted]) => quoted.slice(1, -1))];
    const named = words.filter((word) => sought.delete(word));
    if (named.length > 0) span = [index + 1, index + 1];
    else if (!line.trim()) span = undefined;
    else if (span) span[1] = index + 1;
    return named.map((id) => ({ id, span: span as LineSpan }));
  });
}

/** The rules that a text states, in order, then those of `declared` that it does not. */
export function findRules(language: PolicyLanguage, text: string, declared: readonly string[] = []): PolicyRule[] {
  const lines = text.split("\n");
  const stated = language === "cedar" ? cedarStatements(text) : language === "rego" ? regoMentions(lines) : [];
  const statedIds = new Set(stated.map(({ id }) => id));
  const others = declared.filter((id) => !statedIds.has(id));
  const rules = new Map<string, Set<LineSpan>>();
  for (const { id, span } of [...stated, ...namedMentions(lines, others)]) {
    rules.set(id, (rules.get(id) ?? new Set()).add(span));
  }
  for (const id of others) if (!rules.has(id)) rules.set(id, new Set());
  return [...rules].map(([id, spans]) => ({ id, spans: [...spans] }));
}
