import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { projectPage } from "@/app/_server/page";
import { runsHref } from "@/components/runs/links";
import { RUNS_PER_PAGE, RunsPager } from "@/components/runs/runs-pager";
import { RunsTable } from "@/components/runs/runs-table";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { HostileText } from "@/components/ui/hostile-text";
import { PageHeader } from "@/components/ui/page-header";
import { briefFindings } from "@/lib/features/findings/brief-findings";
import { listRuns } from "@/lib/features/runs/list-runs";

export const metadata: Metadata = { title: "Task" };

export default projectPage("/tasks", async ({ ctx, actor, query }) => {
  const task = query.id ?? notFound();
  const page = await listRuns(ctx, actor, { task, cursor: query.cursor, limit: RUNS_PER_PAGE });
  if (page.items.length === 0) notFound();
  return (
    <>
      <PageHeader
        trail={[{ label: "Runs", href: runsHref(actor.project) }]}
        title={
          <>
            <span className="text-faint">Task</span> <HostileText text={task} />
          </>
        }
        description="Every run made for this goal: attempts, restarts and sub-agents."
        actions={<ButtonLink href={runsHref(actor.project, { task })}>Filter these runs</ButtonLink>}
      />
      <Card>
        <RunsTable runs={page.items} ofOneTask findings={await briefFindings(ctx, page.items)} />
        <RunsPager path="/tasks" query={query} page={page} />
      </Card>
    </>
  );
});
