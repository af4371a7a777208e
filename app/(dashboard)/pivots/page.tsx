import { SearchX } from "lucide-react";
import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { projectPage } from "@/app/_server/page";
import { whyNot } from "@/app/_server/visit";
import { runsHref } from "@/components/runs/links";
import { RUNS_PER_PAGE } from "@/components/runs/runs-pager";
import { HitsTable } from "@/components/search/hits-table";
import { ResultActions } from "@/components/search/result-actions";
import { pagerLinks } from "@/components/shell/href";
import { Card } from "@/components/ui/card";
import { shortDigest } from "@/components/ui/digest";
import { EmptyState } from "@/components/ui/empty-state";
import { HostileText } from "@/components/ui/hostile-text";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { formatTime } from "@/components/ui/time";
import type { PivotKind } from "@/lib/core/search/views";
import { plural } from "@/lib/core/text";
import { listPivot } from "@/lib/features/pivots/list-pivot";

export const metadata: Metadata = { title: "Runs that share it" };

const TITLES: Record<PivotKind, string> = {
  digest: "Runs with the bytes",
  tool: "Runs that called",
  rule: "Runs under the rule",
  version: "Runs under policy version",
};

export default projectPage("/pivots", async ({ ctx, actor, query }) => {
  const { project } = actor;
  if (!query.kind && !query.value) redirect(runsHref(project));
  const { items, nextCursor, runs, firstSeen, lastSeen, partial } = await listPivot(ctx, actor, {
    limit: RUNS_PER_PAGE,
    ...query,
  });
  const { kind, value } = query as { kind: PivotKind; value: string };
  return (
    <>
      <PageHeader
        trail={[{ label: "Runs", href: runsHref(project) }]}
        title={
          <>
            {TITLES[kind]} <HostileText text={kind === "digest" ? shortDigest(value) : value} mono />
          </>
        }
        description={
          firstSeen &&
          lastSeen &&
          (!partial
            ? `${plural(runs, "run")}. First seen ${formatTime(firstSeen)}, last seen ${formatTime(lastSeen)}.`
            : `At least ${plural(runs, "run")}: too many to count at once.`)
        }
        actions={
          <ResultActions project={project} list="/pivots" query={query} whyNot={whyNot(actor, "incidents.respond")} />
        }
      />
      <Card>
        {items.length > 0 ? (
          <>
            <HitsTable hits={items} />
            <Pager {...pagerLinks("/pivots", query, nextCursor)}>
              {items.length} of {partial && "at least "}
              {plural(runs, "run")}, newest first
            </Pager>
          </>
        ) : (
          <EmptyState icon={SearchX} title="No run of this project has it" />
        )}
      </Card>
    </>
  );
});
