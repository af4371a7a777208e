import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { HostileText } from "@/components/ui/hostile-text";
import type { BriefScore } from "@/lib/core/scores/score";

const ROUNDED = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** The first few scores. One that is named `first` comes before the others. */
export function ScoreBadges({
  scores,
  most,
  first,
}: {
  scores: readonly BriefScore[];
  most: number;
  first?: string;
}): ReactNode {
  if (scores.length === 0) return null;
  const ordered = scores.toSorted((a, b) => Number(b.name === first) - Number(a.name === first));
  return (
    <span className="inline-flex items-center gap-1 whitespace-nowrap text-faint text-xs">
      {ordered.slice(0, most).map(({ name, value }, place) => (
        <Badge key={place} tone="accent" title={String(value)}>
          <HostileText text={name} layout="line" className="max-w-24 font-normal" /> {ROUNDED.format(value)}
        </Badge>
      ))}
      {scores.length > most && `+${scores.length - most}`}
    </span>
  );
}
