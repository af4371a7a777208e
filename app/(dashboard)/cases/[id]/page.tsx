import { FolderOpen, Printer } from "lucide-react";
import type { Metadata } from "next";
import { signedInPage } from "@/app/_server/page";
import { whyNot } from "@/app/_server/visit";
import { removeItemAction } from "@/app/(dashboard)/cases/actions";
import { CaseBadges } from "@/components/cases/case-badges";
import { CaseTimeline } from "@/components/cases/case-timeline";
import { caseHref, casesHref } from "@/components/cases/links";
import { ShowPassages } from "@/components/cases/show-passages";
import { ExportButton } from "@/components/evidence/export-button";
import { HaltButton } from "@/components/halts/halt-button";
import { runHref } from "@/components/runs/links";
import { OutcomeBadge } from "@/components/runs/outcome-badge";
import { InProject } from "@/components/shell/current-project";
import { projectHref } from "@/components/shell/href";
import { buttonClass } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { EmptyState } from "@/components/ui/empty-state";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { Time } from "@/components/ui/time";
import { ERASED_TITLE } from "@/lib/core/cases/words";
import { storedAs } from "@/lib/core/run/outcome";
import { plural } from "@/lib/core/text";
import { listMembers } from "@/lib/features/access/list-access";
import { getCase } from "@/lib/features/cases/get-case";
import { AddNote, EditCase, HoldCase } from "./dialogs";

export const metadata: Metadata = { title: "Case" };

export default signedInPage<{ id: string }>(
  ({ id }) => caseHref(id),
  async ({ ctx, actor, params }) => {
    const view = await getCase(ctx, actor, params.id);
    const { id, project, hold, runList } = view;
    const people = (await listMembers(ctx, { ...actor, project })).filter(({ roles }) => roles.includes("responder"));
    const refusal = whyNot(actor, "incidents.respond", project);
    const unread = new Set(
      view.timeline.flatMap((entry) => ("quoted" in entry && entry.quoted === "needs_reason" && entry.ref) || []),
    );
    const open = runList.filter(({ outcome }) => ["running", "waiting"].includes(storedAs(outcome)));
    return (
      <>
        <InProject id={project} />
        <PageHeader
          trail={[{ label: "Cases", href: casesHref(project) }]}
          title={<HostileText text={view.title ?? ERASED_TITLE} />}
          actions={
            <>
              <HaltButton project={project} target={open.map(({ ref }) => ref)} size="sm" disabledReason={refusal} />
              <ExportButton
                project={project}
                refs={runList.map(({ ref }) => ref)}
                caseId={id}
                noContent={whyNot(actor, "content.read", project)}
              />
              <a
                href={`/api/v1/cases/${id}/report`}
                target="_blank"
                rel="noreferrer"
                className={buttonClass({ variant: "primary", size: "sm" })}
              >
                <Printer /> Report
              </a>
            </>
          }
        />
        <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_21rem]">
          <Section
            title="Timeline"
            flush
            actions={
              <>
                {unread.size > 0 && <ShowPassages refs={[...unread]} />}
                <AddNote view={view} whyNot={refusal} />
              </>
            }
          >
            {view.timeline.length > 0 ? (
              <CaseTimeline view={view} remove={removeItemAction} whyNot={refusal} />
            ) : (
              <EmptyState icon={FolderOpen} as="h3" title="Nothing is in this case yet">
                Choose “Add to case” on a run, a step, a finding or a search.
              </EmptyState>
            )}
          </Section>
          <div className="flex flex-col gap-4">
            <Section title="Handling" actions={<EditCase view={view} people={people} whyNot={refusal} />}>
              <DescriptionList>
                <Description term="Status">
                  <CaseBadges status={view.status} hold={hold} />
                </Description>
                <Description term="Owner">
                  <HostileText text={view.owner?.name ?? "Nobody"} />
                </Description>
                <Description term="Opened">
                  <Time value={view.openedAt} precision="minute" /> by <HostileText text={view.openedBy} />
                </Description>
                <Description term="Legal hold">
                  {hold ? (
                    <Link href={projectHref(project, "/governance/holds")} className="link">
                      To be reviewed by {hold.reviewDate}
                    </Link>
                  ) : (
                    <HoldCase view={view} whyNot={whyNot(actor, "data.govern", project)} />
                  )}
                </Description>
              </DescriptionList>
            </Section>
            {runList.length > 0 && (
              <Section title={plural(runList.length, "run")} flush>
                <ul className="max-h-96 divide-y overflow-y-auto">
                  {runList.map(({ ref, runId, outcome }) => (
                    <li key={ref} className="flex items-center justify-between gap-3 px-4 py-2">
                      <Link href={runHref(ref)} className="link min-w-0">
                        <HostileText text={runId} layout="line" mono />
                      </Link>
                      <OutcomeBadge outcome={outcome} />
                    </li>
                  ))}
                </ul>
              </Section>
            )}
          </div>
        </div>
      </>
    );
  },
);
