import type { ReactNode } from "react";
import { SEVERITY_WORDS } from "@/components/findings/badges";
import { Badge } from "@/components/ui/badge";
import { formatCount } from "@/components/ui/count";
import { type FindingKind, KINDS } from "@/lib/core/findings/finding";
import type { RunSummary } from "@/lib/core/run/views";
import { plural } from "@/lib/core/text";

interface SignalsProps {
  run: RunSummary;
  findings: readonly FindingKind[];
  children: ReactNode;
}

function Flagged({ kinds }: { kinds: readonly FindingKind[] }): ReactNode {
  const [gravest] = kinds;
  if (!gravest) return null;
  const { label, tone, icon } = SEVERITY_WORDS[KINDS[gravest].severity];
  return (
    <span className="relative flex">
      <Badge tone={tone} icon={icon} title={kinds.map((kind) => KINDS[kind].title).join(", ")}>
        {label} finding
      </Badge>
    </span>
  );
}

/** What may make a run in a list worth opening. */
export function Signals({ run: { denials, errors, gaps }, findings, children }: SignalsProps): ReactNode {
  return (
    <div className="flex w-max max-w-40 flex-wrap gap-x-1 gap-y-0.5 *:flex-wrap">
      <Flagged kinds={findings} />
      {denials > 0 && <Badge tone="danger">{formatCount(denials)} denied</Badge>}
      {gaps.length > 0 && <Badge tone="warn">{plural(gaps.length, "gap")}</Badge>}
      {errors > 0 && <Badge>{plural(errors, "error")}</Badge>}
      {children}
    </div>
  );
}
