import type { Metadata } from "next";
import { signedInPage } from "@/app/_server/page";
import { decideAction, settleAction } from "@/app/(dashboard)/approvals/actions";
import { DecisionSection } from "@/components/approvals/decision-section";
import { EffectsSection } from "@/components/approvals/effects-section";
import { Live } from "@/components/approvals/live";
import { FactsSection } from "@/components/approvals/sheet-facts";
import { ConstraintSection, GoalSection } from "@/components/approvals/sheet-intent";
import { WhySection } from "@/components/approvals/why-section";
import { STATUS_WORDS } from "@/components/approvals/words";
import { runHref } from "@/components/runs/links";
import { WordingBadge } from "@/components/runs/outcome-badge";
import { InProject } from "@/components/shell/current-project";
import { projectHref } from "@/components/shell/href";
import { ButtonLink } from "@/components/ui/button";
import { HostileText } from "@/components/ui/hostile-text";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Time } from "@/components/ui/time";
import { isOpen } from "@/lib/core/resume/request";
import { readSheet } from "@/lib/features/approvals/read-sheet";

export const metadata: Metadata = { title: "Request to resume" };

export default signedInPage<{ id: string }>(
  ({ id }) => `/approvals/${id}`,
  async ({ ctx, actor, params }) => {
    const sheet = await readSheet(ctx, actor, params.id);
    const { id, status, approvals, project, texts } = sheet;
    const inbox = projectHref(project, "/approvals");
    const title = (
      <>
        Resume <HostileText text={sheet.taskId} /> <WordingBadge {...STATUS_WORDS[status]} />
      </>
    );
    const description = (
      <>
        Run <HostileText text={sheet.runId} mono />
        {sheet.agent && <HostileText text={` of ${sheet.agent}`} />} stopped after step {sheet.lastStep}, and asked to
        go on at <Time value={sheet.requestedAt} />.
      </>
    );
    return (
      <>
        <InProject id={project} />
        {isOpen(status) && <Live url={`/api/v1/resumes/${id}`} shown={[{ id, status, approvals }]} />}
        <PageHeader
          trail={[{ label: "Approvals", href: inbox }]}
          actions={<ButtonLink href={runHref(sheet.ref)}>Open the run</ButtonLink>}
          {...{ title, description }}
        />
        {!texts && (
          <Notice>
            Texts are shown as digests. An approver sees them, as does a responder who has given a reason on the run's
            page.
          </Notice>
        )}
        <div className="grid items-start gap-4 xl:grid-cols-2">
          <div className="flex min-w-0 flex-col gap-4">
            <WhySection sheet={sheet} />
            <GoalSection sheet={sheet} />
            <ConstraintSection sheet={sheet} />
          </div>
          <div className="flex min-w-0 flex-col gap-4">
            <EffectsSection
              effects={sheet.effects}
              texts={texts}
              runRef={sheet.ref}
              settle={settleAction}
              cannotSettle={sheet.cannot.settle}
            />
            <FactsSection sheet={sheet} />
            <DecisionSection sheet={sheet} decide={decideAction} />
            {status !== "waiting" && (
              <ButtonLink href={inbox} className="self-start">
                Back to the waiting requests
              </ButtonLink>
            )}
          </div>
        </div>
      </>
    );
  },
);
