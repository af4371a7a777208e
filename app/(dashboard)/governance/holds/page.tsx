import { Scale } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { whyNot } from "@/app/_server/visit";
import { placeHoldAction, releaseHoldAction } from "@/app/(dashboard)/governance/actions";
import { governancePage } from "@/app/(dashboard)/governance/governance-page";
import { ExportMenu } from "@/components/exports/export-menu";
import { ReasonText } from "@/components/governance/reason-text";
import { ScopeFields } from "@/components/governance/scope-fields";
import { ScopeName } from "@/components/governance/scope-name";
import { projectHref } from "@/components/shell/href";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { formatCount } from "@/components/ui/count";
import { EmptyState } from "@/components/ui/empty-state";
import { TextAreaField, TextField } from "@/components/ui/field";
import { HostileText } from "@/components/ui/hostile-text";
import { Pager } from "@/components/ui/pager";
import { type Column, Table } from "@/components/ui/table";
import { formatTime, Time } from "@/components/ui/time";
import { plural } from "@/lib/core/text";
import { type HoldView, listHolds } from "@/lib/features/holds/list-holds";

export const metadata: Metadata = { title: "Legal holds" };

interface Offer {
  project: string;
  disabledReason: string | undefined;
}

function Release({ project, disabledReason, hold }: Offer & { hold: HoldView }): ReactNode {
  return (
    <ConfirmDialog
      trigger={{ children: "Release", size: "sm", variant: "ghost", disabledReason }}
      title={`Release the hold on ${plural(hold.runs, "run")}?`}
      description={
        <>
          <ScopeName project={project} scope={hold.scope} runId={hold.runId} />. Content that is past its window expires
          at once, and erasures that were waiting go on. A new hold brings nothing back.
        </>
      }
      verb="Release hold"
      danger
      action={releaseHoldAction}
      values={{ project, id: hold.id }}
    >
      <TextAreaField name="reason" label="Reason" required />
    </ConfirmDialog>
  );
}

function Standing({
  project,
  hold: { release, reviewOverdue, reviewDate },
}: {
  project: string;
  hold: HoldView;
}): ReactNode {
  if (reviewOverdue) return <Badge tone="warn">Review overdue since {reviewDate}</Badge>;
  if (!release) return <Badge tone="accent">Stands; review by {reviewDate}</Badge>;
  return (
    <>
      <Badge>Released {formatTime(release.at, "minute")}</Badge>
      <p className="text-faint text-xs">
        <HostileText text={release.by} />: <ReasonText project={project} reason={release.reason} />
      </p>
    </>
  );
}

const columnsOf = ({ project, disabledReason }: Offer): Column<HoldView>[] => [
  { header: "On", cell: ({ scope, runId }) => <ScopeName {...{ project, scope, runId }} />, className: "min-w-48" },
  { header: "Runs", align: "right", cell: ({ runs, release }) => (release ? "" : formatCount(runs)) },
  { header: "Reason", cell: ({ reason }) => <ReasonText project={project} reason={reason} />, className: "min-w-48" },
  { header: "Placed", cell: ({ placedAt }) => <Time value={placedAt} precision="minute" /> },
  { header: "By", cell: ({ placedBy }) => <HostileText text={placedBy} />, className: "min-w-28" },
  { header: "Status", cell: (hold) => <Standing project={project} hold={hold} /> },
  {
    header: "Actions",
    hideHeader: true,
    align: "right",
    cell: (hold) => !hold.release && <Release {...{ project, disabledReason, hold }} />,
  },
];

export default governancePage("/governance/holds", async ({ ctx, actor, query: { cursor, ref } }) => {
  const { project } = actor;
  const { items, nextCursor } = await listHolds(ctx, actor, { cursor, ref });
  const disabledReason = whyNot(actor, "data.govern");
  const href = (from?: string): string => projectHref(project, "/governance/holds", { ref, cursor: from });
  const place = (
    <ConfirmDialog
      trigger={{ children: "Place a hold", variant: "primary", disabledReason }}
      title="Place a legal hold"
      description="It keeps what can be read now, and what arrives later. It brings back nothing that has expired."
      verb="Place hold"
      action={placeHoldAction}
      values={{ project }}
    >
      <ScopeFields kinds={["ref", "taskId", "subject"]} given={{ ref }} />
      <TextAreaField name="reason" label="Reason" required />
      <TextField
        name="reviewDate"
        label="Review by"
        type="date"
        required
        hint="The hold goes on after this day, marked as overdue."
      />
    </ConfirmDialog>
  );
  const title = ref ? "Holds that stand on this run" : "Legal holds";
  return (
    <Section
      title={title}
      description="A hold beats expiry and erasure until someone releases it."
      actions={
        <>
          <ExportMenu list="/holds" query={{ project, ref }} />
          {place}
        </>
      }
      flush
    >
      {items.length > 0 ? (
        <Table
          label="Legal holds"
          columns={columnsOf({ project, disabledReason })}
          rows={items}
          rowKey={({ id }) => id}
        />
      ) : (
        <EmptyState icon={Scale} as="h3" title="No holds">
          Place one when a dispute or an investigation needs runs kept past their window.
        </EmptyState>
      )}
      {(cursor || nextCursor) && (
        <Pager firstHref={cursor && href()} nextHref={nextCursor ? href(nextCursor) : undefined} />
      )}
    </Section>
  );
});
