"use client";

import { ChevronRight, FileInput } from "lucide-react";
import type { ReactNode } from "react";
import { RunFindings } from "@/components/findings/run-findings";
import { runHref, runsHref, taskHref } from "@/components/runs/links";
import { OutcomeBadge } from "@/components/runs/outcome-badge";
import { Badge } from "@/components/ui/badge";
import { CopyButton } from "@/components/ui/copy-button";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import { maskSecrets } from "@/lib/core/content/secrets";
import type { ImportSource } from "@/lib/core/events/schema";
import { missingSteps } from "@/lib/core/run/gaps";
import { plural } from "@/lib/core/text";
import { IntegrityStatus } from "./integrity-status";
import { useRun } from "./run-context";

const SOURCES: Partial<Record<ImportSource, string>> = {
  native: "an event file",
  openai: "OpenAI messages",
  anthropic: "Anthropic messages",
  "claude-code": "a Claude Code transcript",
  agentdojo: "an AgentDojo run",
  otlp: "OpenTelemetry spans",
};

export interface Relative {
  relation: string;
  runId: string;
  /** Absent where the ledger holds no such run. */
  ref?: string;
}

function SourceAndCounts(): ReactNode {
  const { run } = useRun();
  const { source } = run;
  const counts = [
    [run.errors, "error", "errors", "text-danger"],
    [run.denials, "denial", "denials", "text-danger"],
    [missingSteps(run.gaps), "step missing", "steps missing", "text-warn"],
    [run.calls - run.answered - run.replays, "call with no result", "calls with no result", "text-warn"],
    [run.checkpoints, "checkpoint", "checkpoints", "text-muted"],
  ] as const;
  return (
    <div className="flex flex-wrap items-baseline gap-x-3 text-xs tabular-nums md:max-w-1/2 md:justify-end">
      {source && (
        <Badge icon={FileInput} title="It was not recorded as it ran">
          Reconstructed from {SOURCES[source] ?? source}
        </Badge>
      )}
      <span className="text-muted">{plural(run.steps, "step")}</span>
      {counts.map(
        ([count, one, many, look]) =>
          count > 0 && (
            <span key={one} className={look}>
              {plural(count, one, many)}
            </span>
          ),
      )}
    </div>
  );
}

export function RunHeader({ relatives, actions }: { relatives: Relative[]; actions: ReactNode }): ReactNode {
  const { run } = useRun();
  const { project, goalPreview, agent } = run;
  return (
    <header className="grid grid-cols-1 items-center gap-x-4 gap-y-1 md:grid-cols-[minmax(0,1fr)_auto]">
      <nav aria-label="Breadcrumb" className="flex min-w-0 items-center gap-1 text-faint text-xs">
        <Link href={runsHref(project)} className="py-1 hover:text-fg">
          Runs
        </Link>
        <ChevronRight className="size-3" />
        <Link href={taskHref(project, run.taskId)} className="flex min-w-0 max-w-2/5 shrink-0 gap-1 py-1 hover:text-fg">
          Task <HostileText text={run.taskId} layout="line" mono />
        </Link>
        <ChevronRight className="size-3" />
        <HostileText text={run.runId} layout="line" mono className="text-muted" />
        <CopyButton value={run.runId} label="run id" />
        {agent && (
          <Link
            href={runsHref(project, { agent })}
            className="ml-2 flex max-w-1/4 shrink-0 gap-1 py-1 max-sm:hidden hover:text-fg"
          >
            Agent <HostileText text={agent} layout="line" className="link" />
          </Link>
        )}
      </nav>
      <div className="flex flex-wrap items-center gap-1.5 max-md:order-last max-sm:[&>button>svg]:hidden">
        {actions}
      </div>
      <div className="col-span-full flex items-baseline justify-between gap-x-6 max-md:flex-col">
        <h1 className="line-clamp-2 max-w-full font-semibold text-lg leading-6 tracking-tight md:flex-1">
          {goalPreview && run.inferred.includes("goal") && (
            <span className="mr-2 tracking-normal">
              <Badge title="Taken from the first message of the user">Inferred goal</Badge>
            </span>
          )}
          {goalPreview ? <HostileText text={maskSecrets(goalPreview)} /> : <HostileText text={`Run ${run.runId}`} />}
        </h1>
        <SourceAndCounts />
      </div>
      <div className="col-span-full flex flex-wrap items-center gap-x-2 tabular-nums sm:gap-x-4">
        <span className="flex items-center gap-1.5 text-faint text-xs">
          <span className="max-sm:sr-only">Outcome</span> <OutcomeBadge outcome={run.outcome} />
        </span>
        <span className="-mr-2 flex items-center gap-1.5 text-faint text-xs">
          <span className="max-sm:sr-only">Integrity</span> <IntegrityStatus />
        </span>
        <RunFindings />
        {relatives.map(({ relation, runId, ref }) => (
          <span key={relation} className="flex max-w-72 gap-1 whitespace-nowrap text-faint">
            {relation}
            {ref ? (
              <Link href={runHref(ref)} className="link min-w-0">
                <HostileText text={runId} layout="line" />
              </Link>
            ) : (
              <HostileText text={`${runId} (not in the ledger)`} layout="line" />
            )}
          </span>
        ))}
      </div>
    </header>
  );
}
