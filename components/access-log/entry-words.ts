import { caseHref } from "@/components/cases/links";
import { erasureHref } from "@/components/governance/links";
import { projectHref } from "@/components/shell/href";
import type { AccessEntry } from "@/lib/core/access-log";
import { plural, truncate } from "@/lib/core/text";

const ACTIONS = new Map([
  ["content.opened", "Reason given"],
  ["case.extended", "Added to case"],
  ["case.reduced", "Taken out of case"],
  ["case.noted", "Note added"],
  ["erasure.notes", "Reasons erased"],
  ["hold.covered", "Hold applied"],
]);

/** `signing_key.rotated` reads as "Signing key rotated". */
export const actionWords = (action: string): string =>
  ACTIONS.get(action) ?? action.replace(/[._]/g, " ").replace(/^./, (first) => first.toUpperCase());

/** What the row's other columns and links already say. The export has every field. */
const SAID = new Set(["at", "by", "reason", "case", "origins", "founder"]);

function valueWords(value: unknown): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (!Array.isArray(value)) {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return truncate(text.replace(/(?:sha256:)?([0-9a-f]{10})[0-9a-f]{22,}/g, "$1"), 80);
  }
  const areNames = value.every((item) => typeof item === "string" && /^[\w .-]{1,30}$/.test(item));
  return areNames && value.length > 0 ? value.join(", ") : String(value.length);
}

export function detailWords({ action, details = {}, run }: AccessEntry): string {
  if (details.origins) return details.step ? `origins of step ${details.step}` : "origins of its steps";
  if (details.previewsFromRow !== undefined)
    return `previews of ${plural(Number(details.rows), "row")} from row ${details.previewsFromRow}`;
  if (action === "content.read" && details.view) return String(details.view);
  if (action === "content.searched")
    return `${plural(Number(details.runs), "run")} found, by the query with hash ${valueWords(details.query)}`;
  return Object.entries(details)
    .filter(([name]) => !SAID.has(name) && !(name === "scope" && run))
    .map(([name, value]) => `${name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)}: ${valueWords(value)}`)
    .join(" · ");
}

/** The case, erasure or hold that an entry is about. */
export function placeOf(
  project: string,
  { action, target, details }: AccessEntry,
): { label: string; href: string } | undefined {
  const id = String(details?.case ?? target);
  const [subject] = action.split(".");
  if (!/^[0-9a-f]{16}$/.test(id)) return undefined;
  if (subject === "case" || subject === "report") return { label: `Case ${id}`, href: caseHref(id) };
  if (subject === "erasure") return { label: `Erasure ${id}`, href: erasureHref(project, id) };
  return subject === "hold" ? { label: `Hold ${id}`, href: projectHref(project, "/governance/holds") } : undefined;
}
