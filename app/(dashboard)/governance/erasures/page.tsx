import { Eraser } from "lucide-react";
import type { Metadata } from "next";
import { whyNot } from "@/app/_server/visit";
import { eraseAction, previewErasureAction } from "@/app/(dashboard)/governance/actions";
import { governancePage } from "@/app/(dashboard)/governance/governance-page";
import { ExportMenu } from "@/components/exports/export-menu";
import { ErasureForm } from "@/components/governance/erasure-form";
import { ErasureStatusBadge } from "@/components/governance/erasure-status";
import { erasureHref } from "@/components/governance/links";
import { ScopeName } from "@/components/governance/scope-name";
import { SubjectExport } from "@/components/governance/subject-export";
import { projectHref } from "@/components/shell/href";
import { Section } from "@/components/ui/card";
import { formatCount } from "@/components/ui/count";
import { EmptyState } from "@/components/ui/empty-state";
import { HostileText } from "@/components/ui/hostile-text";
import { Pager } from "@/components/ui/pager";
import { type Column, RowLink, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { describeAmount } from "@/lib/core/governance/inventory";
import { type ErasureView, listErasures } from "@/lib/features/erasure/get-erasure";
import { nameRuns } from "@/lib/features/erasure/name-runs";

export const metadata: Metadata = { title: "Erasures" };

const columnsOf = (project: string, runIds: Map<string, string>): Column<ErasureView>[] => [
  {
    header: "Requested",
    cell: ({ id, requestedAt }) => (
      <RowLink href={erasureHref(project, id)}>
        <Time value={requestedAt} precision="minute" />
      </RowLink>
    ),
  },
  {
    header: "Of",
    cell: ({ scope }) => <ScopeName project={project} scope={scope} runId={runIds.get(scope.value)} />,
    className: "min-w-36",
  },
  { header: "Extent", cell: ({ records }) => (records ? "Content and records" : "Content") },
  { header: "By", cell: ({ requestedBy }) => <HostileText text={requestedBy} />, className: "min-w-28" },
  { header: "Runs", align: "right", cell: ({ progress }) => formatCount(progress.runs) },
  {
    header: "Removed",
    align: "right",
    cell: ({ progress }) => describeAmount(progress),
    className: "whitespace-nowrap",
  },
  { header: "Status", cell: ({ status }) => <ErasureStatusBadge status={status} /> },
];

export default governancePage("/governance/erasures", async ({ ctx, actor, query: { cursor, ref, digest } }) => {
  const { project } = actor;
  const { items, nextCursor } = await listErasures(ctx, actor, { cursor });
  const runIds = await nameRuns(
    ctx,
    actor,
    items.map(({ scope }) => ({ scope, certificate: null })),
  );
  const disabledReason = whyNot(actor, "data.govern");
  const href = (from?: string): string => projectHref(project, "/governance/erasures", { cursor: from });
  return (
    <>
      <Section
        title="Erase"
        description="An erasure stands for good: whatever arrives in its scope later is kept as a digest only."
        actions={<SubjectExport project={project} disabledReason={disabledReason} />}
      >
        <ErasureForm
          key={ref ?? digest}
          {...{ project, disabledReason }}
          given={{ ref, digest }}
          preview={previewErasureAction}
          erase={eraseAction}
        />
      </Section>
      <Section title="Erasures" flush actions={<ExportMenu list="/erasures" query={{ project }} />}>
        {items.length > 0 ? (
          <Table label="Erasures" columns={columnsOf(project, runIds)} rows={items} rowKey={({ id }) => id} />
        ) : (
          <EmptyState icon={Eraser} as="h3" title="Nothing has been erased">
            Each erasure is listed here, with its progress and a signed certificate.
          </EmptyState>
        )}
        {(cursor || nextCursor) && (
          <Pager firstHref={cursor && href()} nextHref={nextCursor ? href(nextCursor) : undefined} />
        )}
      </Section>
    </>
  );
});
