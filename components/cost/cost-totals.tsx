import clsx from "clsx";
import type { ReactNode } from "react";
import { formatCount } from "@/components/ui/count";
import { formatAmount } from "@/lib/core/cost/decimal";
import type { CostSums } from "@/lib/core/cost/views";
import { currencyName } from "./view";

function Tile({
  label,
  value,
  note,
  warns,
}: {
  label: string;
  value: string;
  note: string;
  warns?: boolean;
}): ReactNode {
  return (
    <li className="flex min-w-0 flex-[1_1_11rem] flex-col gap-0.5 bg-surface px-4 py-3">
      <span className="font-medium text-muted text-xs">{label}</span>
      <span className={clsx("wrap-anywhere font-semibold text-2xl tabular-nums tracking-tight", warns && "text-warn")}>
        {value}
      </span>
      <span className="text-faint text-xs">{note}</span>
    </li>
  );
}

export function CostTotals({ total }: { total: CostSums }): ReactNode {
  const { amounts, reportedCalls, listedCalls, unpricedCalls, freeCalls } = total;
  return (
    <ul aria-label="Totals" className="flex flex-wrap gap-px overflow-hidden rounded-lg border bg-line">
      {Object.entries(amounts).map(([currency, amount]) => (
        <Tile
          key={currency}
          label={currencyName(currency)}
          value={formatAmount(amount)}
          note={unpricedCalls > 0 ? "Without the unpriced calls" : "Exact, not rounded"}
        />
      ))}
      <Tile
        label="Priced calls"
        value={formatCount(reportedCalls + listedCalls)}
        note={`${formatCount(reportedCalls)} reported, ${formatCount(listedCalls)} from the table`}
      />
      <Tile
        label="Unpriced calls"
        value={formatCount(unpricedCalls)}
        note="No reported cost, no price"
        warns={unpricedCalls > 0}
      />
      <Tile label="Free calls" value={formatCount(freeCalls)} note="Denied, replayed or never ran" />
    </ul>
  );
}
