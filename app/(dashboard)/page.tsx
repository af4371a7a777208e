import type { Metadata } from "next";
import { projectPage } from "@/app/_server/page";
import { whyNot } from "@/app/_server/visit";
import { ActiveFindings } from "@/components/findings/active-findings";
import { Chart } from "@/components/overview/chart";
import { FirstUse } from "@/components/overview/first-use";
import { denialChart, outcomeChart } from "@/components/overview/series";
import { Totals } from "@/components/overview/totals";
import { runsHref } from "@/components/runs/links";
import { RunsTable } from "@/components/runs/runs-table";
import { projectHref } from "@/components/shell/href";
import { AutoRefresh } from "@/components/ui/auto-refresh";
import { ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { SegmentedTabs } from "@/components/ui/tabs";
import { formatTime } from "@/components/ui/time";
import { RANGE_NAMES, RANGES } from "@/lib/core/run/activity";
import { briefFindings } from "@/lib/features/findings/brief-findings";
import { countActiveFindings } from "@/lib/features/findings/list-findings";
import { getOverview } from "@/lib/features/overview/get-overview";
import { listRuns } from "@/lib/features/runs/list-runs";
import { loadSamplesAction } from "./actions";

export const metadata: Metadata = { title: "Overview" };

export default projectPage("/", async ({ ctx, actor, query }) => {
  const { project } = actor;
  const overview = await getOverview(ctx, actor, query);
  if (!overview) {
    return (
      <>
        <PageHeader title="Overview" description="This project has no runs yet. There are three ways to begin." />
        <AutoRefresh />
        <FirstUse
          project={project}
          baseUrl={ctx.baseUrl}
          loadSamples={loadSamplesAction}
          whyNoSamples={whyNot(actor, "project.manage")}
        />
      </>
    );
  }

  const [latest, broken] = await Promise.all([
    listRuns(ctx, actor, { limit: 6 }),
    listRuns(ctx, actor, { integrity: "broken", limit: 1 }),
  ]);
  const ranges = RANGE_NAMES.map((range) => ({
    label: RANGES[range].label,
    href: projectHref(project, "/", { range }),
    current: range === overview.range,
  }));
  return (
    <>
      <PageHeader
        title="Overview"
        description={`Runs first received since ${formatTime(overview.total.from, "minute")}`}
        actions={<SegmentedTabs label="Time range" tabs={ranges} />}
      />
      {broken.items.length > 0 && (
        <Notice
          tone="danger"
          title="Evidence in this project is broken"
          actions={
            <ButtonLink size="sm" href={runsHref(project, { integrity: "broken" })}>
              See the runs
            </ButtonLink>
          }
        >
          A record was changed or removed after it was stored.
        </Notice>
      )}
      {!overview.complete && (
        <Notice tone="warn" title="This period has too many runs to count at once">
          The figures and the charts leave out runs from before {formatTime(overview.total.from, "minute")}.
        </Notice>
      )}
      {latest.items.some(({ sealed, integrity }) => sealed && integrity === "unchecked") && <AutoRefresh />}
      <Totals project={project} total={overview.total} />
      <ActiveFindings project={project} {...(await countActiveFindings(ctx, actor))} />
      <div className="grid gap-4 xl:grid-cols-5">
        <Chart
          title="Runs by outcome"
          description="Select a bar to list its runs."
          empty="No run began in this period."
          data={outcomeChart(project, overview)}
          className="xl:col-span-3"
        />
        <Chart
          title="Denials"
          description="Counted at the time their run began."
          empty={
            overview.complete ? "No denial was recorded in this period." : "The runs that were counted have no denial."
          }
          data={denialChart(project, overview)}
          className="xl:col-span-2"
        />
      </div>
      <Section
        title="Latest runs"
        actions={
          <ButtonLink size="sm" href={runsHref(project)}>
            All runs
          </ButtonLink>
        }
        flush
      >
        <RunsTable runs={latest.items} findings={await briefFindings(ctx, latest.items)} />
      </Section>
    </>
  );
});
