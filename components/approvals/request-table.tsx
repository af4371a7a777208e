import type { ReactNode } from "react";
import { WordingBadge } from "@/components/runs/outcome-badge";
import { HostileText } from "@/components/ui/hostile-text";
import { type Column, RowLink, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { InboxItem } from "@/lib/core/resume/sheet";
import { ReasonBadges } from "./reasons";
import { STATUS_WORDS } from "./words";

const WIDE = "max-md:hidden";

const shared = (reasonsClass?: string): Column<InboxItem>[] => [
  {
    header: "Run",
    className: "max-w-40 md:max-w-72",
    cell: ({ id, taskId, agent, runId }) => (
      <RowLink href={`/approvals/${id}`}>
        <HostileText text={taskId} layout="line" className="font-medium" />
        <HostileText text={agent ? `${agent} · ${runId}` : runId} layout="line" className="text-faint text-xs" />
      </RowLink>
    ),
  },
  { header: "Reasons", className: reasonsClass, cell: ({ reasons }) => <ReasonBadges reasons={reasons} /> },
  { header: "Asked", className: WIDE, cell: ({ requestedAt }) => <Time value={requestedAt} precision="minute" /> },
];

const WAITING: Column<InboxItem>[] = [
  ...shared(),
  { header: "Expires", className: WIDE, cell: ({ expiresAt }) => <Time value={expiresAt} precision="minute" /> },
  {
    header: "Approvals",
    align: "right",
    className: WIDE,
    cell: (item) => `${item.approvals} of ${item.approvalsNeeded}`,
  },
];

const HISTORY: Column<InboxItem>[] = [
  ...shared(WIDE),
  { header: "Status", cell: ({ status }) => <WordingBadge {...STATUS_WORDS[status]} /> },
  {
    header: "Decided by",
    className: `min-w-36 ${WIDE}`,
    cell: ({ decidedBy, verdict }) =>
      decidedBy.length > 0 ? (
        <HostileText text={decidedBy.join(", ")} />
      ) : (
        <span className="text-faint">{verdict === "approval" ? "Nobody" : "The gate"}</span>
      ),
  },
];

export function RequestTable({ items, kind }: { items: readonly InboxItem[]; kind: "waiting" | "history" }): ReactNode {
  const label = kind === "waiting" ? "Requests that wait for a person" : "Resume requests";
  return <Table label={label} columns={kind === "waiting" ? WAITING : HISTORY} rows={items} rowKey={({ id }) => id} />;
}
