import type { ReactNode } from "react";
import { ScoreBadges } from "@/components/scores/score-badges";
import { formatCount } from "@/components/ui/count";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import { type Column, RowLink, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { FindingKind } from "@/lib/core/findings/finding";
import type { RunSummary } from "@/lib/core/run/views";
import type { BriefScore } from "@/lib/core/scores/score";
import { IntegrityBadge } from "./integrity-badge";
import { runHref, taskHref } from "./links";
import { OutcomeBadge } from "./outcome-badge";
import { Signals } from "./signals";

export function RunCell({
  run,
  href = runHref(run.ref),
}: {
  run: Pick<RunSummary, "ref" | "runId" | "goalPreview">;
  href?: string;
}): ReactNode {
  const goal = run.goalPreview?.trim();
  return (
    <RowLink href={href} className="block">
      {goal && <HostileText text={goal} layout="line" className="relative z-1 font-medium" />}
      <HostileText text={run.runId} layout="line" mono className={goal ? "text-faint text-xs" : "font-medium"} />
    </RowLink>
  );
}

function Agent({ run }: { run: RunSummary }): ReactNode {
  const name = run.agent ?? run.model;
  return name && <HostileText text={name} layout="line" className="text-faint text-xs" />;
}

function TaskCell({ run }: { run: RunSummary }): ReactNode {
  return (
    <>
      <Link
        href={taskHref(run.project, run.taskId)}
        className="relative block w-fit min-w-6 max-w-full hover:text-accent hover:underline"
      >
        <HostileText text={run.taskId} layout="line" />
      </Link>
      <Agent run={run} />
    </>
  );
}

/** What tells one run of a task from another. */
function VariantCell({ run }: { run: RunSummary }): ReactNode {
  const facts = [...Object.entries(run.scores), ...Object.entries(run.labels)];
  if (run.parentRunId) facts.unshift(["sub-agent of", run.parentRunId]);
  if (run.restartOf) facts.unshift(["restart of", run.restartOf]);
  return (
    <>
      <HostileText
        text={facts.map((fact) => fact.join(": ")).join(" · ")}
        layout="line"
        className="relative text-muted"
      />
      <Agent run={run} />
    </>
  );
}

interface RunsTableProps {
  runs: readonly RunSummary[];
  ofOneTask?: boolean;
  /** By ref. One of each run is shown: that named `firstScore`, if it has it. */
  scores?: Record<string, BriefScore[]>;
  firstScore?: string;
  /** By ref, gravest first. */
  findings?: Record<string, FindingKind[]>;
}

export function RunsTable({ runs, ofOneTask, scores = {}, firstScore, findings = {} }: RunsTableProps): ReactNode {
  const columns: Column<RunSummary>[] = [
    { header: "Run", cell: (run) => <RunCell run={run} />, className: "w-full min-w-48 max-w-0" },
    ofOneTask
      ? {
          header: "Labels and agent",
          cell: (run) => <VariantCell run={run} />,
          className: "min-w-56 max-w-56 max-md:hidden",
        }
      : {
          header: "Task and agent",
          cell: (run) => <TaskCell run={run} />,
          className: "min-w-36 max-w-44 max-md:hidden",
        },
    { header: "Outcome", cell: (run) => <OutcomeBadge outcome={run.outcome} /> },
    {
      header: "Integrity",
      cell: (run) => <IntegrityBadge integrity={run.integrity} reconstructed={run.reconstructed} />,
    },
    { header: "Steps", cell: (run) => formatCount(run.steps), align: "right" },
    {
      header: "Signals",
      cell: (run) => (
        <Signals run={run} findings={findings[run.ref] ?? []}>
          <ScoreBadges scores={scores[run.ref] ?? []} most={1} first={firstScore} />
        </Signals>
      ),
    },
    {
      header: "First received",
      cell: (run) => (
        <span className="text-muted text-xs">
          <Time value={run.startedAt} precision="minute" stacked />
        </span>
      ),
    },
  ];
  return <Table label="Runs" columns={columns} rows={runs} rowKey={(run) => run.ref} />;
}
