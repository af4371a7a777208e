import type { ReactNode } from "react";
import { Chart } from "@/components/overview/chart";
import { type ChartData, dayPeriod, type Figure, type Series } from "@/components/overview/series";
import type { Query } from "@/components/shell/href";
import type { CostReport, CostSums } from "@/lib/core/cost/views";
import { DAY_MS } from "@/lib/core/retention";
import { costHref, currencyName, dayAfter, money } from "./view";

const MOST_DAYS = 400;

const KINDS_OF_CALL = [
  ["reportedCalls", "Reported", "accent"],
  ["listedCalls", "From the table", "accent-2"],
  ["unpricedCalls", "Unpriced", "warn"],
  ["freeCalls", "Free", "neutral-3"],
] as const;

interface ChartsProps {
  query: Query;
  period: { from: string; to: string };
  /** Grouped by day. */
  report: CostReport;
}

/** Every day of the period, unless it is so long that only the days with calls fit. */
function daysOf({ period: { from, to }, report }: ChartsProps): string[] {
  const length = (Date.parse(to) - Date.parse(from)) / DAY_MS;
  return length > MOST_DAYS
    ? report.items.map(({ key }) => key)
    : Array.from({ length }, (_, day) => dayAfter(from, day));
}

export function CostCharts(props: ChartsProps): ReactNode {
  const { query, report } = props;
  const { currency, total } = report;
  const days = daysOf(props);
  const byDay = new Map(report.items.map((row) => [row.key, row]));

  function seriesOf(label: string, colour: string, measure: (sums?: CostSums) => Omit<Figure, "href">): Series {
    return {
      label,
      colour: `var(--color-chart-${colour})`,
      total: { ...measure(total), href: costHref(query, {}) },
      figures: days.map((from) => ({
        ...measure(byDay.get(from)),
        href: costHref(query, { from, to: dayAfter(from) }),
      })),
    };
  }
  const chartOf = (series: Series[]): ChartData => ({
    periods: days.map(dayPeriod),
    series: series.filter((one) => one.total.count > 0),
  });

  // Only the height of a bar is a floating-point number. What is written beside it is exact.
  const spent = seriesOf("Cost", "ok", (sums) => {
    const amount = sums?.amounts[currency ?? ""] ?? "0";
    return { count: Number(amount), text: money(amount, currency ?? "") };
  });
  const calls = KINDS_OF_CALL.map(([field, label, colour]) =>
    seriesOf(label, colour, (sums) => ({ count: sums?.[field] ?? 0 })),
  );
  const cut = report.nextCursor ? ` Only the first ${report.items.length} days are drawn.` : "";
  return (
    <div className="grid gap-4 xl:grid-cols-2">
      <Chart
        title={currency ? `Cost by day: ${currencyName(currency)}` : "Cost by day"}
        description={`Select a bar to look at that day.${cut}`}
        empty="None of these calls has a cost."
        data={chartOf([spent])}
      />
      <Chart
        title="Calls by day"
        description="By where their cost comes from."
        empty="No calls."
        data={chartOf(calls)}
      />
    </div>
  );
}
