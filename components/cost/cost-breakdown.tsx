import type { ReactNode } from "react";
import { pagerLinks, type Query } from "@/components/shell/href";
import { Card } from "@/components/ui/card";
import { Pager } from "@/components/ui/pager";
import { SegmentedTabs, type Tab, Tabs } from "@/components/ui/tabs";
import type { CostGroup, CostReport } from "@/lib/core/cost/views";
import { CostTable, GROUP_NAMES } from "./cost-table";
import { costHref, currencyName } from "./view";

interface BreakdownProps {
  query: Query;
  by: CostGroup;
  order: string;
  report: CostReport;
}

const ORDERS = { newest: "Newest first", cost: "Costliest first" };

export function CostBreakdown({ query, by, order, report }: BreakdownProps): ReactNode {
  const tabsOf = (parameter: string, labels: Record<string, string>, chosen: string | null): Tab[] =>
    Object.entries(labels).map(([value, label]) => ({
      label,
      href: costHref(query, { [parameter]: value }),
      current: value === chosen,
    }));
  const currencies = Object.keys(report.total.amounts).map((currency) => [currency, currencyName(currency)]);
  return (
    <Card className="overflow-hidden">
      <div className="flex flex-wrap items-center gap-x-2 px-4 shadow-[inset_0_-1px_var(--color-line)]">
        <div className="min-w-0 flex-1 basis-80 pt-2">
          <Tabs label="Group by" tabs={tabsOf("by", GROUP_NAMES, by)} />
        </div>
        {(by === "task" || by === "run") && <SegmentedTabs label="Order" tabs={tabsOf("order", ORDERS, order)} />}
        {currencies.length > 1 && (
          <SegmentedTabs label="Currency" tabs={tabsOf("currency", Object.fromEntries(currencies), report.currency)} />
        )}
      </div>
      <CostTable query={query} by={by} report={report} />
      {(query.cursor || report.nextCursor) && <Pager {...pagerLinks("/cost", query, report.nextCursor)} />}
    </Card>
  );
}
