import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { fetchRunJson } from "@/components/content/run-api";
import { useRun } from "@/components/run/run-context";
import { FINDING_KINDS, type FindingView } from "@/lib/core/findings/finding";
import type { Page } from "@/lib/core/run/views";

/** A time-out passes with no new record. */
const OPEN_POLL_MS = 15_000;

type Answer = Page<FindingView> & { complete: boolean };

export function useRunFindings(): UseQueryResult<Answer> {
  const { run, verification } = useRun();
  return useQuery({
    queryKey: ["findings", run.records, run.outcome, verification.check?.integrity === "broken"],
    queryFn: ({ signal }) => fetchRunJson<Answer>(run.ref, "/findings?limit=1000", { signal }),
    placeholderData: keepPreviousData,
    refetchInterval: run.sealed ? false : OPEN_POLL_MS,
    gcTime: 0,
  });
}

export const isActive = ({ status }: FindingView): boolean => status === "open" || status === "acknowledged";
export const urgency = (finding: FindingView): number =>
  FINDING_KINDS.indexOf(finding.kind) + (isActive(finding) ? 0 : FINDING_KINDS.length);
