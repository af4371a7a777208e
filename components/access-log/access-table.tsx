import type { ReactNode } from "react";
import { runHref } from "@/components/runs/links";
import { Badge, type Tone } from "@/components/ui/badge";
import { shortDigest } from "@/components/ui/digest";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import { type Column, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { type AccessEntry, type AccessKind, type EntryGroup, groupReads, kindOfAction } from "@/lib/core/access-log";
import { plural, truncate } from "@/lib/core/text";
import { actionWords, detailWords, placeOf } from "./entry-words";

const TONES: Record<AccessKind, Tone> = { reads: "accent", exports: "warn", changes: "neutral", refusals: "danger" };

function Reads({ reads }: { reads: EntryGroup }): ReactNode {
  const first = reads.at(-1) ?? reads[0];
  return (
    <details className="text-faint text-xs open:basis-full">
      <summary className="hover:text-fg">
        {plural(reads.length, "read")} since <Time value={first.at} />
      </summary>
      <ul className="py-1">
        {reads.map((read) => (
          <li key={read.position}>
            <Time value={read.at} /> · <HostileText text={detailWords(read)} />
          </li>
        ))}
      </ul>
    </details>
  );
}

function What({ project, group }: { project: string; group: EntryGroup }): ReactNode {
  const [entry] = group;
  const { run, target, targetName } = entry;
  const place = placeOf(project, entry);
  return (
    <div className="flex flex-wrap items-baseline gap-x-2">
      {place && (
        <Link className="link" href={place.href}>
          {place.label}
        </Link>
      )}
      {run && (
        <Link className="link" href={runHref(run.ref)}>
          Run <HostileText mono text={truncate(run.runId ?? shortDigest(run.ref), 60)} />
        </Link>
      )}
      {!place && !run && target && <HostileText mono={!targetName} text={targetName ?? target} />}
      {group.length > 1 ? (
        <Reads reads={group} />
      ) : (
        <HostileText text={detailWords(entry)} className="text-faint text-xs" />
      )}
    </div>
  );
}

const columnsOf = (project: string): Column<EntryGroup>[] => [
  { header: "When", cell: ([{ at }]) => <Time value={at} /> },
  { header: "Who", className: "max-w-56", cell: ([{ who }]) => <HostileText layout="line" text={who} /> },
  { header: "Action", cell: ([{ action }]) => <Badge tone={TONES[kindOfAction(action)]}>{actionWords(action)}</Badge> },
  {
    header: "What",
    className: "min-w-56",
    cell: (group) => <What project={project} group={group} />,
  },
  {
    header: "Why",
    className: "w-1/4 min-w-48",
    cell: ([{ reason, reasonErased }]) =>
      reasonErased ? (
        <span className="text-faint">Erased</span>
      ) : (
        reason && <HostileText text={truncate(reason, 400)} />
      ),
  },
];

export function AccessTable({ project, entries }: { project: string; entries: readonly AccessEntry[] }): ReactNode {
  return (
    <Table
      label="Access log"
      columns={columnsOf(project)}
      rows={groupReads(entries)}
      rowKey={([{ position }]) => position}
    />
  );
}
