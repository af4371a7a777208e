import type { ReactNode } from "react";
import { caseHref } from "@/components/cases/links";
import { runHref, taskHref } from "@/components/runs/links";
import { shortDigest } from "@/components/ui/digest";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import type { ErasureScope, HoldScope } from "@/lib/core/governance/scope";

export function RunLink({ runRef, runId }: { runRef: string; runId?: string | null }): ReactNode {
  return (
    <Link href={runHref(runRef)} title={runRef} className="link relative font-mono text-xs">
      {runId ? <HostileText text={runId} /> : shortDigest(runRef)}
    </Link>
  );
}

export function ScopeName({
  project,
  scope: { kind, value },
  runId,
}: {
  project: string;
  scope: HoldScope | ErasureScope;
  runId?: string | null;
}): ReactNode {
  const short = (
    <code title={value} className="font-mono text-muted text-xs">
      {shortDigest(value)}
    </code>
  );
  switch (kind) {
    case "run":
      return (
        <>
          Run <RunLink runRef={value} runId={runId} />
        </>
      );
    case "task":
      return (
        <>
          Task{" "}
          <Link href={taskHref(project, value)} className="link relative">
            <HostileText text={value} mono />
          </Link>
        </>
      );
    case "case":
      return (
        <>
          Case{" "}
          <Link href={caseHref(value)} className="link relative">
            {short}
          </Link>
        </>
      );
    case "subject":
      return <>Subject with hash {short}</>;
    case "digest":
      return <>Digest {short}</>;
  }
}
