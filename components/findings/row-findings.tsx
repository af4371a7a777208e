import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { useHydrated } from "@/components/ui/use-hydrated";
import type { FindingView } from "@/lib/core/findings/finding";
import { SEVERITY_WORDS } from "./badges";
import { findingHref } from "./links";
import { isActive, urgency, useRunFindings } from "./use-run-findings";

const NOTICES = 50;

/** The run's active findings, gravest first. Broken evidence is left out, since the timeline marks it by itself. */
export function useRowFindings(): FindingView[] {
  const found = useRunFindings().data?.items ?? [];
  if (!useHydrated()) return [];
  return found
    .filter((finding) => isActive(finding) && finding.kind !== "evidence_broken")
    .sort((a, b) => urgency(a) - urgency(b));
}

/** For a row of the timeline. A `brief` one is only an icon where the timeline is narrow. */
export function FindingMark({ findings: [gravest], brief }: { findings: FindingView[]; brief: boolean }): ReactNode {
  if (!gravest) return null;
  const { tone, icon } = SEVERITY_WORDS[gravest.severity];
  return (
    <span className="relative flex self-center">
      <Badge tone={tone} icon={icon} title={gravest.title}>
        <span className={brief ? "@max-4xl:sr-only" : "@max-lg:sr-only"}>{gravest.title}</span>
      </Badge>
    </span>
  );
}

/** For the side panel: the findings that are about this step, or about the record at this position. */
export function FindingNotices({ step, position }: { step?: number; position?: number }): ReactNode {
  const about = useRowFindings().filter((finding) => finding.step === step || finding.position === position);
  return about.slice(0, NOTICES).map(({ id, severity, summary }) => (
    <Notice key={id} tone={SEVERITY_WORDS[severity].tone} icon={SEVERITY_WORDS[severity].icon}>
      <HostileText text={summary} />{" "}
      <Link href={findingHref(id)} className="link whitespace-nowrap">
        Open the finding
      </Link>
    </Notice>
  ));
}
