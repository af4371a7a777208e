import { Coins } from "lucide-react";
import type { Metadata } from "next";
import { projectPage } from "@/app/_server/page";
import type { Visit } from "@/app/_server/visit";
import { CostBreakdown } from "@/components/cost/cost-breakdown";
import { CostCharts } from "@/components/cost/cost-charts";
import { type CostFilter, CostFilters } from "@/components/cost/cost-filters";
import { CostTotals } from "@/components/cost/cost-totals";
import { costHref, dayAfter, terminationName } from "@/components/cost/view";
import { ExportMenu } from "@/components/exports/export-menu";
import { NAME_FILTERS } from "@/components/runs/filters";
import { projectHref } from "@/components/shell/href";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { SegmentedTabs } from "@/components/ui/tabs";
import { UncountedNotice } from "@/components/usage/uncounted-notice";
import { COST_TERMINATIONS, PARTIAL_RANKING } from "@/lib/core/cost/views";
import { validate } from "@/lib/core/validate";
import { costQuery } from "@/lib/features/cost/cost-query";
import { getCostsWithDays } from "@/lib/features/cost/get-costs";
import { facetValues } from "@/lib/features/runs/facet-values";

export const metadata: Metadata = { title: "Cost" };

const PERIODS = [7, 30, 90, 365];
const DEFAULT_DAYS = 30;
const ROWS_A_PAGE = 50;

async function filtersOf({ ctx, actor }: Visit): Promise<CostFilter[]> {
  const named = (["task", "agent", "tool"] as const).map(async (name) => {
    const options = (await facetValues(ctx, actor, name)).map((value) => ({ value, label: value }));
    return { name, label: NAME_FILTERS[name], searchable: true, options };
  });
  const options = COST_TERMINATIONS.map((value) => ({ value, label: terminationName(value) }));
  return [...(await Promise.all(named)), { name: "termination", label: "Termination", options }];
}

export default projectPage("/cost", async ({ ctx, actor, query }) => {
  const { project } = actor;
  const tomorrow = dayAfter(ctx.now());
  const {
    by,
    order,
    to = tomorrow,
    from = dayAfter(to, -DEFAULT_DAYS),
  } = validate(costQuery, { order: "newest", ...query });
  const view = { ...query, order, from, to };
  const [[report, daily], filters] = await Promise.all([
    getCostsWithDays(ctx, actor, { limit: ROWS_A_PAGE, ...view }),
    filtersOf({ ctx, actor }),
  ]);
  const periods = PERIODS.map((days) => ({
    label: `${days} days`,
    href: costHref(query, { from: dayAfter(tomorrow, -days), to: undefined }),
    current: to === tomorrow && from === dayAfter(tomorrow, -days),
  }));
  const priceTable = <ButtonLink href={projectHref(project, "/cost/prices")}>Price table</ButtonLink>;
  return (
    <>
      <PageHeader
        title="Cost"
        description={`Calls received from ${from} to ${dayAfter(to, -1)} UTC`}
        actions={
          <>
            <SegmentedTabs label="Time range" tabs={periods} />
            {priceTable}
            <ExportMenu list="/costs" query={view} />
          </>
        }
      />
      <CostFilters query={query} filters={filters} />
      <UncountedNotice waiting={report.waiting} />
      {report.partial && (
        <Notice tone="warn" title="This ranking is partial">
          {PARTIAL_RANKING}
        </Notice>
      )}
      {daily.items.length > 0 ? (
        <>
          <CostTotals total={report.total} />
          <CostCharts query={query} period={{ from, to }} report={daily} />
          <CostBreakdown query={query} by={by} order={order} report={report} />
        </>
      ) : (
        <Card>
          <EmptyState icon={Coins} title="No calls match" actions={priceTable}>
            Choose a longer period or fewer filters. A call costs what its result reports, or else what the price table
            says.
          </EmptyState>
        </Card>
      )}
    </>
  );
});
