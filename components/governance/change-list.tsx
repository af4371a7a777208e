import type { ReactNode } from "react";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { HostileText } from "@/components/ui/hostile-text";
import { WordDiff } from "@/components/ui/word-diff";
import type { PolicyChange } from "@/lib/core/governance/policy-change";
import { truncate, visibleText } from "@/lib/core/text";

const TERM_LENGTH = 40;

export function ChangeList({ changes }: { changes: readonly PolicyChange[] }): ReactNode {
  if (changes.length === 0) return <p className="text-muted">The same terms as the version before.</p>;
  // In a first version all is new, and marking every term would say nothing.
  const isFirst = changes.some(({ what, from }) => what === "Rationale" && !from);
  return (
    <DescriptionList>
      {changes.map(({ what, from, to }) => (
        <Description key={what} term={visibleText(truncate(what, TERM_LENGTH))}>
          {isFirst ? (
            <HostileText text={to ?? ""} layout="block" />
          ) : what === "Rationale" ? (
            <WordDiff before={from ?? ""} after={to ?? ""} />
          ) : (
            <div className="flex flex-wrap gap-x-2">
              {from && <WordDiff before={from} after="" />}
              {to && <WordDiff before="" after={to} />}
            </div>
          )}
        </Description>
      ))}
    </DescriptionList>
  );
}
