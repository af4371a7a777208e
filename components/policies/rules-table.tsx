import type { ReactNode } from "react";
import { runsHref } from "@/components/runs/links";
import { Badge } from "@/components/ui/badge";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import { type Column, RowLink, Table } from "@/components/ui/table";
import type { RuleUse } from "@/lib/core/policies/views";
import { COUNT_COLUMNS } from "./count-columns";
import { ruleHref } from "./links";

interface RulesTableProps {
  project: string;
  set: string;
  /** Left out where the counts are of every version. */
  version?: string;
  rules: readonly RuleUse[];
}

export function RulesTable({ project, set, version, rules }: RulesTableProps): ReactNode {
  const columns: Column<RuleUse>[] = [
    {
      header: "Rule",
      className: "w-full min-w-40 max-w-0",
      cell: ({ rule }) => (
        <RowLink href={ruleHref(project, { set, version, rule })} className="block font-medium">
          <HostileText text={rule} layout="line" mono />
        </RowLink>
      ),
    },
    {
      header: "Signals",
      cell: ({ declared, lastUsed }) =>
        declared === false ? (
          <Badge tone="warn">{version ? "Not in this version's text" : "Not in the latest version"}</Badge>
        ) : (
          !lastUsed && <Badge>{version ? "Not used at this version" : "Never used"}</Badge>
        ),
    },
    ...COUNT_COLUMNS,
    {
      header: "Runs",
      hideHeader: true,
      cell: ({ rule, lastUsed }) =>
        lastUsed && (
          <Link href={runsHref(project, { rule, version })} className="link relative text-xs">
            Runs
          </Link>
        ),
    },
  ];
  return <Table label="Rules" columns={columns} rows={rules} rowKey={({ rule }) => rule} />;
}
