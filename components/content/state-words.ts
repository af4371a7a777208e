import { formatTime } from "@/components/ui/time";
import type { ContentState, Withheld } from "@/lib/core/content/ref";
import { formatBytes, LIMITS } from "@/lib/core/limits";
import { visibleText } from "@/lib/core/text";

const WITHHELD: Record<Withheld, string> = {
  not_recorded: "its source did not record it",
  digest_only: "the executor sent only its digest",
  too_large: `it is over the limit of ${formatBytes(LIMITS.contentBytes)}`,
  policy: "the retention policy keeps only its digest",
  erased: "an erasure covers it",
};

/** How content stands under retention, as a sentence. */
export function stateWords(content: ContentState): string {
  switch (content.state) {
    case "available":
      if (content.held) return "Under a legal hold: kept until the hold is released";
      return content.until ? `Kept until ${formatTime(content.until, "minute")}` : "Kept with no end date";
    case "never_stored":
      return `Never stored: ${WITHHELD[content.why]}`;
    case "expired":
      return `Expired ${formatTime(content.at, "minute")}, under retention policy version ${content.policyVersion}`;
    case "erased":
      return `Erased ${formatTime(content.at, "minute")}, at the request of ${visibleText(content.by)}`;
    case "missing":
      return "Missing: it was stored, and no expiry or erasure accounts for its absence";
  }
}
