import { FolderOpen } from "lucide-react";
import type { Metadata } from "next";
import { projectPage } from "@/app/_server/page";
import { whyNot } from "@/app/_server/visit";
import { CaseTitleField } from "@/components/cases/add-to-case";
import { CaseBadges } from "@/components/cases/case-badges";
import { caseHref, casesHref } from "@/components/cases/links";
import { ExportMenu } from "@/components/exports/export-menu";
import { pagerLinks } from "@/components/shell/href";
import { Card } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { formatCount } from "@/components/ui/count";
import { EmptyState } from "@/components/ui/empty-state";
import { HostileText } from "@/components/ui/hostile-text";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { type Column, RowLink, Table } from "@/components/ui/table";
import { Tabs } from "@/components/ui/tabs";
import { Time } from "@/components/ui/time";
import type { CaseSummary } from "@/lib/core/cases/views";
import { ERASED_TITLE } from "@/lib/core/cases/words";
import { plural } from "@/lib/core/text";
import { listCases } from "@/lib/features/cases/list-cases";
import { openCaseAction } from "./actions";

export const metadata: Metadata = { title: "Cases" };

const COLUMNS: Column<CaseSummary>[] = [
  {
    header: "Case",
    cell: ({ id, title }) => (
      <RowLink href={caseHref(id)} className="block font-medium">
        <HostileText text={title ?? ERASED_TITLE} layout="line" />
      </RowLink>
    ),
    className: "w-full min-w-52 max-w-0",
  },
  { header: "Status", cell: ({ status, hold }) => <CaseBadges status={status} hold={hold} /> },
  {
    header: "Owner",
    cell: ({ owner }) => <HostileText text={owner?.name ?? "Nobody"} layout="line" />,
    className: "max-w-48",
  },
  { header: "Runs", cell: ({ runs }) => formatCount(runs), align: "right" },
  { header: "Findings", cell: ({ findings }) => formatCount(findings), align: "right" },
  {
    header: "Last change",
    cell: ({ changedAt }) => <Time value={changedAt} precision="minute" />,
    className: "text-muted text-xs",
  },
];

export default projectPage("/cases", async ({ ctx, actor, query }) => {
  const { project } = actor;
  const filters = { status: "active", ...query };
  const { items, nextCursor } = await listCases(ctx, actor, { limit: 50, ...filters });
  const showsClosed = filters.status === "closed";
  const tabs = [
    { label: "Active", href: casesHref(project), current: !showsClosed },
    { label: "Closed", href: casesHref(project, { status: "closed" }), current: showsClosed },
  ];
  return (
    <>
      <PageHeader
        title="Cases"
        description="The runs, findings and notes of each incident, with its hold and its report."
        actions={
          <>
            <ExportMenu list="/cases" query={filters} />
            <ConfirmDialog
              trigger={{ variant: "primary", children: "New case", disabledReason: whyNot(actor, "incidents.respond") }}
              title="Open a case"
              verb="Open case"
              action={openCaseAction}
              values={{ project }}
            >
              <CaseTitleField />
            </ConfirmDialog>
          </>
        }
      />
      <Tabs label="Cases by status" tabs={tabs} />
      <Card>
        {items.length > 0 ? (
          <>
            <Table label="Cases" columns={COLUMNS} rows={items} rowKey={({ id }) => id} />
            <Pager {...pagerLinks("/cases", query, nextCursor)}>{plural(items.length, "case")}, newest first</Pager>
          </>
        ) : (
          <EmptyState icon={FolderOpen} title={showsClosed ? "No case has been closed" : "No case is active"}>
            A case puts the runs, steps, findings and notes of one incident on one timeline. Choose “Add to case” on any
            of them, or on a search.
          </EmptyState>
        )}
      </Card>
    </>
  );
});
