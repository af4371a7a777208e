import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import { Menu } from "@/components/ui/menu";
import type { FindingView } from "@/lib/core/findings/finding";
import { SEVERITY_WORDS, SeverityBadge, StatusBadge } from "./badges";
import { findingHref, stepHref } from "./links";
import { isActive, urgency, useRunFindings } from "./use-run-findings";

const LISTED = 50;

function Listed({ finding }: { finding: FindingView }): ReactNode {
  const { id, ref, title, summary, severity, status, steps } = finding;
  return (
    <li className="flex flex-col gap-0.5 px-2 py-2">
      <span className="flex items-center gap-2">
        <SeverityBadge severity={severity} />
        <Link href={findingHref(id)} className="flex-1 font-medium text-fg text-sm hover:underline">
          {title}
        </Link>
        <StatusBadge status={status} />
      </span>
      <HostileText text={summary} className="text-muted" />
      <span className="flex gap-3">
        {steps.map((step) => (
          <Link key={step} href={stepHref(ref, step)} className="link py-1">
            Step {step}
          </Link>
        ))}
      </span>
    </li>
  );
}

/** For the Run page's header: the gravest finding, which opens the list of all. */
export function RunFindings(): ReactNode {
  const { data, error } = useRunFindings();
  const findings = data?.items.toSorted((a, b) => urgency(a) - urgency(b)) ?? [];
  const [gravest] = findings;
  const unchecked = error !== null || data?.complete === false;
  const { tone, icon } = SEVERITY_WORDS[gravest && isActive(gravest) ? gravest.severity : "low"];
  return (
    <div className="flex items-center gap-1.5 text-faint text-xs">
      <span className={gravest && "max-sm:sr-only"}>Findings</span>
      {gravest && (
        <Menu
          className="w-112 max-w-[calc(100vw-1.5rem)] overflow-y-auto text-xs"
          triggerClassName="flex h-7 items-center gap-1 rounded-md"
          trigger={
            <Badge tone={tone} icon={icon}>
              {gravest.title}
              {!isActive(gravest) && `, ${gravest.status}`}
              {findings.length > 1 && ` and ${data?.nextCursor ? "over " : ""}${findings.length - 1} more`}
            </Badge>
          }
        >
          <ul className="divide-y">
            {findings.slice(0, LISTED).map((finding) => (
              <Listed key={finding.id} finding={finding} />
            ))}
          </ul>
          {findings.length > LISTED && <p className="border-t p-2 text-faint">These are the {LISTED} gravest.</p>}
        </Menu>
      )}
      {unchecked ? (
        <Badge tone="warn" title={error?.message}>
          Could not be checked
        </Badge>
      ) : (
        !gravest && <Badge>{data ? "None" : "Checking…"}</Badge>
      )}
    </div>
  );
}
