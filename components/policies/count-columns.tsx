import type { ReactNode } from "react";
import { formatCount } from "@/components/ui/count";
import type { Column } from "@/components/ui/table";
import type { RuleCounts } from "@/lib/core/policies/views";

const counted = (count: number, look?: string): ReactNode => (
  <span className={count > 0 ? look : "text-faint"}>{formatCount(count)}</span>
);

export const COUNT_COLUMNS: Column<RuleCounts>[] = [
  { header: "Allowed", align: "right", cell: ({ allowed }) => counted(allowed) },
  { header: "Denied", align: "right", cell: ({ denied }) => counted(denied, "font-medium text-danger") },
  {
    header: "Last used",
    className: "whitespace-nowrap text-muted text-xs tabular-nums",
    cell: ({ lastUsed }) => (lastUsed ? `${lastUsed} UTC` : "Never"),
  },
];
