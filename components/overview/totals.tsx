import clsx from "clsx";
import type { ReactNode } from "react";
import { INTEGRITY_WORDS } from "@/components/runs/integrity-badge";
import { runsHref } from "@/components/runs/links";
import type { Query } from "@/components/shell/href";
import { formatCount } from "@/components/ui/count";
import { Link } from "@/components/ui/link";
import type { Activity } from "@/lib/core/run/activity";
import { plural } from "@/lib/core/text";

interface Total {
  label: string;
  count?: number;
  note: string;
  filter?: Query;
  /** The colour of any count but zero. */
  alarm?: string;
}

function totalsOf({ runs, steps, denials, errors, outcomes, integrity }: Activity): Total[] {
  const others = (["broken", "unchecked", "intact"] as const)
    .filter((state) => integrity[state])
    .map((state) => `${formatCount(integrity[state] ?? 0)} ${INTEGRITY_WORDS[state].label.toLowerCase()}`);
  return [
    { label: "Runs", count: runs, note: plural(steps, "step") },
    { label: "Denied calls", count: denials, note: "Refused by policy", filter: { has: "denials" } },
    { label: "Tool errors", count: errors, note: "Calls that ran and failed", filter: { has: "errors" } },
    {
      label: "Stopped reporting",
      count: outcomes.stopped_reporting,
      note: "Silent, and never closed",
      filter: { outcome: "stopped_reporting" },
      alarm: "text-warn",
    },
    {
      label: "Verified",
      count: integrity.verified,
      note: others.length > 0 ? `Also ${others.join(", ")}` : `Of ${plural(runs, "run")}`,
      filter: { integrity: "verified" },
    },
  ];
}

export function Totals({ project, total }: { project: string; total: Activity }): ReactNode {
  return (
    <ul
      aria-label="Totals"
      className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line md:grid-cols-5"
    >
      {totalsOf(total).map(({ label, count = 0, note, filter, alarm }) => (
        <li key={label} className="bg-surface max-md:first:col-span-2">
          <Link
            href={runsHref(project, { ...filter, from: total.from })}
            className="-outline-offset-2 flex h-full flex-col gap-0.5 px-4 py-3 hover:bg-subtle"
          >
            <span className="font-medium text-muted text-xs">{label}</span>
            <span className={clsx("font-semibold text-2xl tabular-nums tracking-tight", count > 0 && alarm)}>
              {formatCount(count)}
            </span>
            <span className="text-faint text-xs">{note}</span>
          </Link>
        </li>
      ))}
    </ul>
  );
}
