import { Check, Clock, RotateCw, Send, X } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { HostileText } from "@/components/ui/hostile-text";
import { type Column, Table } from "@/components/ui/table";
import { formatTime, Time } from "@/components/ui/time";
import type { DeliveryView } from "@/lib/features/alerts/delivery-log";

export const DELIVERIES_SHOWN = 50;

const STATUSES = {
  delivered: (
    <Badge tone="ok" icon={Check}>
      Delivered
    </Badge>
  ),
  pending: (
    <Badge tone="warn" icon={Clock}>
      Queued
    </Badge>
  ),
  retrying: (
    <Badge tone="warn" icon={RotateCw}>
      Retrying
    </Badge>
  ),
  failed: (
    <Badge tone="danger" icon={X}>
      Failed
    </Badge>
  ),
};

const COLUMNS: Column<DeliveryView>[] = [
  { header: "Queued", cell: ({ createdAt }) => <Time value={createdAt} /> },
  { header: "Target", cell: ({ targetName }) => <HostileText text={targetName} />, className: "min-w-28" },
  {
    header: "Alert",
    cell: ({ title }) => <HostileText text={title} className="line-clamp-2" />,
    className: "min-w-64",
  },
  { header: "Status", cell: ({ status, outcome }) => STATUSES[status === "pending" && outcome ? "retrying" : status] },
  { header: "Attempts", align: "right", cell: ({ attempts }) => attempts },
  {
    header: "Last attempt",
    className: "min-w-48 text-xs",
    cell: ({ outcome, nextAttemptAt }) => (
      <>
        <HostileText text={outcome ?? "None yet"} className="text-muted" />
        {nextAttemptAt && (
          <span className="block whitespace-nowrap text-faint">Next at {formatTime(nextAttemptAt)}</span>
        )}
      </>
    ),
  },
];

export function DeliveryLog({ deliveries }: { deliveries: DeliveryView[] }): ReactNode {
  return (
    <Section
      title="Deliveries"
      description={`The latest ${DELIVERIES_SHOWN}. An alert is tried eight times, over about a day.`}
      flush
    >
      {deliveries.length > 0 ? (
        <Table label="Deliveries" columns={COLUMNS} rows={deliveries} rowKey={({ id }) => id} />
      ) : (
        <EmptyState icon={Send} as="h3" title="Nothing sent yet">
          Send a test to check a target.
        </EmptyState>
      )}
    </Section>
  );
}
