import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { formatCount } from "@/components/ui/count";
import { HostileText } from "@/components/ui/hostile-text";
import { type Column, RowLink, Table } from "@/components/ui/table";
import type { PolicySetUse } from "@/lib/core/policies/views";
import { plural } from "@/lib/core/text";
import { COUNT_COLUMNS } from "./count-columns";
import { policySetHref } from "./links";

function Signals({ neverUsed, unregisteredVersions }: PolicySetUse): ReactNode {
  return (
    <div className="flex gap-1">
      {neverUsed > 0 && <Badge>{plural(neverUsed, "rule")} never used</Badge>}
      {unregisteredVersions > 0 && <Badge tone="warn">{plural(unregisteredVersions, "version")} not registered</Badge>}
    </div>
  );
}

export function SetsTable({ project, sets }: { project: string; sets: readonly PolicySetUse[] }): ReactNode {
  const columns: Column<PolicySetUse>[] = [
    {
      header: "Policy set",
      className: "w-full min-w-40 max-w-0",
      cell: ({ set }) => (
        <RowLink href={policySetHref(project, set)} className="block font-medium">
          <HostileText text={set} layout="line" />
        </RowLink>
      ),
    },
    { header: "Signals", cell: (set) => <Signals {...set} /> },
    {
      header: "Latest version",
      className: "max-w-48",
      cell: ({ latest }) =>
        latest ? <HostileText text={latest} layout="line" mono /> : <span className="text-faint">None</span>,
    },
    { header: "Versions", align: "right", cell: ({ versions }) => formatCount(versions) },
    { header: "Rules", align: "right", cell: ({ latest, rules }) => latest && formatCount(rules) },
    ...COUNT_COLUMNS,
  ];
  return <Table label="Policy sets" columns={columns} rows={sets} rowKey={({ set }) => set} />;
}
