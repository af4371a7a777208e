import { Eye, ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { runHref } from "@/components/runs/links";
import { OutcomeBadge } from "@/components/runs/outcome-badge";
import { RunCell } from "@/components/runs/runs-table";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { type Column, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { RunHit, SearchHit } from "@/lib/core/search/views";
import { hitHref } from "./links";

const FIELDS: Record<string, string> = {
  args: "Arguments",
  result: "Result",
  observation: "Observation",
  content: "A message",
  goal: "The goal",
  text: "A constraint or checkpoint",
  cursor: "A checkpoint's cursor",
  clear: "A subject or principal",
};

function placeOf(hit: RunHit | SearchHit): string {
  if ("match" in hit && hit.match === "id") return "Its id, task or ref";
  const field = "field" in hit ? (FIELDS[hit.field] ?? "A reason") : undefined;
  if (hit.step === null) return field ?? "Outside its steps";
  return field ? `${field} of step ${hit.step}` : `Step ${hit.step}`;
}

function UseCell({ hit }: { hit: RunHit | SearchHit }): ReactNode {
  if (!("use" in hit)) return null;
  if (hit.use === "unknown") return <Badge tone="warn">Not read to its end</Badge>;
  if (hit.use === "read") return <Badge icon={Eye}>Only read it</Badge>;
  return (
    <Link href={`${runHref(hit.ref)}?step=${hit.actedAtStep}`} className="relative">
      <Badge tone="danger" icon={ShieldAlert} title="It is in the arguments of a write">
        Acted on it at step {hit.actedAtStep}
      </Badge>
    </Link>
  );
}

const seen = (header: string, field: "firstSeen" | "lastSeen"): Column<RunHit> => ({
  header,
  cell: (hit) => <Time value={hit[field]} precision="minute" />,
  className: "text-muted text-xs",
});

export function HitsTable({ hits }: { hits: readonly (RunHit | SearchHit)[] }): ReactNode {
  const use: Column<RunHit>[] = hits.some((hit) => "use" in hit)
    ? [{ header: "Use", cell: (hit) => <UseCell hit={hit} /> }]
    : [];
  const columns: Column<RunHit>[] = [
    { header: "Run", cell: (hit) => <RunCell run={hit} href={hitHref(hit)} />, className: "w-full min-w-52 max-w-0" },
    { header: "Found in", cell: placeOf, className: "whitespace-nowrap" },
    ...use,
    { header: "Outcome", cell: (hit) => <OutcomeBadge outcome={hit.outcome} /> },
    seen("First seen", "firstSeen"),
    seen("Last seen", "lastSeen"),
  ];
  return <Table label="Runs" columns={columns} rows={hits} rowKey={(hit) => hit.ref} />;
}
