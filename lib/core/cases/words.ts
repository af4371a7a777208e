import { maskSecrets } from "@/lib/core/content/secrets";
import type { CaseEntry, Quotation, Quoted } from "./views";

// The page and the printed report both speak through these.

export const ERASED_TITLE = "Title erased";

export const spoken = (code: string): string => code.replaceAll("_", " ");

export function headlineOf(entry: CaseEntry): string {
  switch (entry.kind) {
    case "run":
      return "Run started";
    case "halt":
      return `Halted by ${entry.by}`;
    case "step":
      return `Step ${entry.step}: ${entry.call.tool}`;
    case "finding":
      return entry.finding.title;
    case "note":
      return `Note by ${entry.by}`;
    case "removed":
      return `This ${entry.was} has been removed`;
  }
}

export function detailOf(entry: CaseEntry): string | null {
  switch (entry.kind) {
    case "step": {
      const { effect, policy, outcome } = entry.call;
      const rule = policy ? `under the rule ${policy.rule}, version ${policy.version}` : "with no rule recorded";
      return `A ${effect} ${rule}. Outcome: ${spoken(outcome)}.`;
    }
    case "finding":
      return `${entry.finding.summary} Severity ${entry.finding.severity}; ${entry.finding.status}.`;
    case "note":
      return (
        entry.text ??
        (entry.withheld
          ? "Notes are for those who handle incidents or read the access log."
          : "This note has been erased.")
      );
    case "removed":
      return "Its records were erased or have expired.";
    default:
      return null;
  }
}

export const UNQUOTED: Record<Exclude<Quoted, Quotation[]>, string> = {
  gone: "Some of the content is no longer kept, so there is nothing to quote.",
  needs_reason: "The passage is content, and needs a reason: choose “Show the passages” on the case's page.",
  forbidden: "The passage is content, which your role does not read.",
  out_of_time: "Time ran out before the passage was traced. Loading the case again gets further.",
  not_read: "The passage is not quoted here.",
};

export function sourceOf({ path, value, sourceStep, sourceTool }: Quotation): string {
  return `${path ? `${path} = ` : ""}${maskSecrets(value)}, from the result of step ${sourceStep}${sourceTool ? ` (${sourceTool})` : ""}`;
}

/** With likely secrets masked, also one that runs across the match. */
export function passageOf({ excerpt: { before, match, after } }: Quotation): Quotation["excerpt"] {
  const masked = maskSecrets(before + match + after);
  const end = before.length + match.length;
  return { before: masked.slice(0, before.length), match: masked.slice(before.length, end), after: masked.slice(end) };
}
