import type { ReactNode } from "react";
import { runHref } from "@/components/runs/links";
import type { Query } from "@/components/shell/href";
import { Badge } from "@/components/ui/badge";
import { formatCount } from "@/components/ui/count";
import { HostileText } from "@/components/ui/hostile-text";
import { type Column, RowLink, Table } from "@/components/ui/table";
import { formatAmount } from "@/lib/core/cost/decimal";
import type { CostGroup, CostReport, CostRow } from "@/lib/core/cost/views";
import { costHref, currencyName, dayAfter, terminationName } from "./view";

export const GROUP_NAMES: Record<CostGroup, string> = {
  tool: "Tool",
  agent: "Agent",
  termination: "Termination",
  task: "Task",
  run: "Run",
  day: "Day",
};

/** A row leads to its own calls, split by what is not narrowed yet, and in the end to a run. */
function drillHref(query: Query, by: CostGroup, key: string): string {
  if (by === "run") return runHref(key);
  const narrowed: Query = { ...query, ...(by === "day" ? { from: key, to: dayAfter(key) } : { [by]: key }) };
  const next = narrowed.task ? undefined : ["tool", "task"].find((group) => !narrowed[group]);
  return costHref(narrowed, { by: next ?? "run" });
}

function Name({ query, by, row: { key, runId } }: { query: Query; by: CostGroup; row: CostRow }): ReactNode {
  if (key === "") return <span className="text-faint">Not recorded</span>;
  const text = runId ?? (by === "termination" ? terminationName(key) : key);
  return (
    <RowLink href={drillHref(query, by, key)} className="block font-medium">
      <HostileText text={text} layout="line" mono={by === "tool" || by === "run"} />
    </RowLink>
  );
}

function Share({ part, whole }: { part?: string; whole?: string }): ReactNode {
  if (!Number(part)) return null;
  const percent = (100 * Number(part)) / Number(whole);
  return (
    <span className="flex items-center gap-2 text-faint text-xs tabular-nums">
      <span className="h-1.5 w-20 overflow-hidden rounded-full bg-hover">
        <span className="block h-full min-w-0.5 bg-accent-solid" style={{ width: `${percent}%` }} />
      </span>
      {percent < 1 ? "<1" : Math.round(percent)}%
    </span>
  );
}

const NONE = <span className="text-faint">–</span>;

export function CostTable({ query, by, report }: { query: Query; by: CostGroup; report: CostReport }): ReactNode {
  const { total, currency: ranking } = report;
  const amountColumn = (currency: string): Column<CostRow> => ({
    header: currencyName(currency),
    align: "right",
    cell: ({ amounts: { [currency]: amount } }) => (amount === undefined ? NONE : formatAmount(amount)),
  });
  const shareColumn = (currency: string): Column<CostRow> => ({
    header: `Share of ${currencyName(currency)}`,
    className: "max-md:hidden",
    cell: ({ amounts }) => <Share part={amounts[currency]} whole={total.amounts[currency]} />,
  });
  const columns: Column<CostRow>[] = [
    { header: GROUP_NAMES[by], className: "w-full min-w-40 max-w-0", cell: (row) => <Name {...{ query, by, row }} /> },
    ...Object.keys(total.amounts).map(amountColumn),
    ...(ranking ? [shareColumn(ranking)] : []),
    { header: "Priced calls", align: "right", cell: (row) => formatCount(row.reportedCalls + row.listedCalls) },
    {
      header: "Unpriced",
      align: "right",
      cell: ({ unpricedCalls: calls }) => (calls > 0 ? <Badge tone="warn">{formatCount(calls)} unpriced</Badge> : NONE),
    },
    { header: "Free", align: "right", cell: ({ freeCalls }) => (freeCalls > 0 ? formatCount(freeCalls) : NONE) },
  ];
  return <Table label={`Cost by ${by}`} columns={columns} rows={report.items} rowKey={({ key }) => key} />;
}
