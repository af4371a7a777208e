import type { ContentClass } from "./content/fields";

export const DAY_MS = 86_400_000;

export interface RetentionRules {
  recordDays: number;
  /** Zero means that the content is never stored. */
  contentDays: Record<Exclude<ContentClass, "audit">, number>;
  exceptions: { tool: string; days: number }[];
}

export interface RetentionPolicy extends RetentionRules {
  version: number;
  effectiveAt: string;
  owner: string;
  rationale: string;
  reviewDate: string;
  /** Set-up's answer stays provisional until a governance member adopts it. */
  provisional: boolean;
}

/** Stands for every tool, in a run with too many to list. No real name is empty. */
export const ANY_TOOL = "";

/** How a run uses a piece of content, as far as retention cares. */
export interface ContentUse {
  contentClass: ContentClass;
  /** The tool whose arguments or result it is. */
  tool: string | null;
  /** The tools that had returned a result by then. An observation or a message may quote any of them. */
  earlierTools: readonly string[];
}

/** Days for which such content is kept. Without a policy, only digests are. */
export function windowDays(rules: RetentionRules | undefined, use: ContentUse): number {
  if (use.contentClass === "audit") return Number.POSITIVE_INFINITY;
  if (!rules) return 0;
  const classDays = rules.contentDays[use.contentClass];
  if (use.contentClass === "intent") return classDays;
  if (use.tool !== null) return rules.exceptions.find(({ tool }) => tool === use.tool)?.days ?? classDays;
  return rules.exceptions
    .filter(({ tool }) => use.earlierTools.includes(tool) || use.earlierTools.includes(ANY_TOOL))
    .reduce((days, exception) => Math.min(days, exception.days), classDays);
}

/** The most days for which any use of a class is kept. */
export function longestDays(rules: RetentionRules, contentClass: ContentClass): number {
  const tools = [null, ...rules.exceptions.map(({ tool }) => tool)];
  return Math.max(...tools.map((tool) => windowDays(rules, { contentClass, tool, earlierTools: [] })));
}

export const longestContentDays = ({ contentDays, exceptions }: RetentionRules): number =>
  Math.max(...Object.values(contentDays), ...exceptions.map(({ days }) => days));

/** A stretch during which a hold stood, in time or in audit positions. It has no end until the hold is released. */
export interface Span {
  from: number;
  to: number | null;
}

/** The first point from `start` on at which no hold stands. A hold placed at or after that point changes nothing. */
export function firstUnheld(start: number, holds: readonly Span[]): number {
  return holds
    .toSorted((a, b) => a.from - b.from)
    .reduce((at, { from, to }) => (from < at ? Math.max(at, to ?? Number.POSITIVE_INFINITY) : at), start);
}

export interface Expiry {
  atMs: number;
  policyVersion: number;
}

/** With no expiry, there is no end. */
export const endOf = (expiry: Expiry | null): number => expiry?.atMs ?? Number.POSITIVE_INFINITY;

/**
 * When something received at `receivedMs` expires, given every policy version, oldest first: the first moment at which
 * the window then in force has run out and no hold stands. So a later, longer window brings nothing back.
 */
export function expiryOf(
  history: readonly RetentionPolicy[],
  receivedMs: number,
  daysUnder: (policy: RetentionPolicy) => number,
  holds: readonly Span[] = [],
): Expiry | null {
  for (const [index, policy] of history.entries()) {
    const next = history[index + 1];
    const replacedMs = next ? Date.parse(next.effectiveAt) : Number.POSITIVE_INFINITY;
    const dueMs = Math.max(receivedMs + daysUnder(policy) * DAY_MS, Date.parse(policy.effectiveAt));
    const atMs = holds.length === 0 ? dueMs : firstUnheld(dueMs, holds);
    if (atMs < replacedMs) return { atMs, policyVersion: policy.version };
  }
  return null;
}

/** Every window of a policy, in days. */
export const windowsOf = ({ recordDays, contentDays, exceptions }: RetentionRules): number[] => [
  recordDays,
  ...Object.values(contentDays),
  ...exceptions.map(({ days }) => days),
];
