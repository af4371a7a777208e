import type { Metadata } from "next";
import { signedInPage } from "@/app/_server/page";
import { whyNot } from "@/app/_server/visit";
import { decideFindingAction } from "@/app/(dashboard)/findings/actions";
import { AddToCase } from "@/components/cases/add-to-case";
import { AccessPrompt } from "@/components/content/access-prompt";
import { ContentScope } from "@/components/content/content-scope";
import { ADVICE } from "@/components/findings/advice";
import { DecideButtons } from "@/components/findings/decide-buttons";
import { FindingSteps } from "@/components/findings/finding-steps";
import { findingHref, findingsHref, stepHref } from "@/components/findings/links";
import { OriginList } from "@/components/origins/origin-list";
import { runHref } from "@/components/runs/links";
import { FindingSpread } from "@/components/search/finding-spread";
import { InProject } from "@/components/shell/current-project";
import { ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { HostileText } from "@/components/ui/hostile-text";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { getFinding } from "@/lib/features/findings/get-finding";
import { listResponders } from "@/lib/features/findings/list-responders";
import { getRun } from "@/lib/features/timeline/get-run";
import { listSteps } from "@/lib/features/timeline/list-steps";
import { Handling } from "./handling";

export const metadata: Metadata = { title: "Finding" };

export default signedInPage<{ id: string }>(
  ({ id }) => findingHref(id),
  async ({ ctx, actor, params }) => {
    const finding = await getFinding(ctx, actor, params.id);
    const { ref, project, kind, step } = finding;
    const [run, people, pages] = await Promise.all([
      getRun(ctx, actor, ref, { check: false }),
      listResponders(ctx, { ...actor, project }),
      Promise.all(finding.steps.map((from) => listSteps(ctx, actor, ref, { from, limit: 1 }))),
    ]);
    const steps = pages.flatMap(({ items }, index) => items.filter((item) => item.step === finding.steps[index]));
    const refusal = whyNot(actor, "incidents.respond", project);
    const isOfIntent = kind === "constraint_dropped" || kind === "goal_drift" || kind === "open_obligation";
    return (
      <ContentScope key={ref} runRef={ref} access={run.contentAccess}>
        <InProject id={project} />
        <PageHeader
          trail={[{ label: "Findings", href: findingsHref(project) }]}
          title={finding.title}
          description={<HostileText text={finding.summary} />}
          actions={
            <>
              <AddToCase project={project} target={{ finding: finding.id }} disabledReason={refusal} />
              <DecideButtons finding={finding} decide={decideFindingAction} whyNot={refusal} />
              <ButtonLink
                variant="primary"
                href={isOfIntent ? `${runHref(ref)}?tab=intent` : stepHref(ref, finding.steps.at(-1))}
              >
                Open in the run
              </ButtonLink>
            </>
          }
        />
        <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_21rem]">
          <div className="flex flex-col gap-4">
            <Notice
              actions={
                kind === "effect_in_doubt" &&
                finding.status !== "cleared" && (
                  <ButtonLink size="sm" href={`/effects/${ref}`}>
                    Go to its effects
                  </ButtonLink>
                )
              }
            >
              {ADVICE[kind]}
            </Notice>
            {steps.length > 0 && <AccessPrompt />}
            {kind === "untrusted_flow" && step && (
              <Section title={`Where step ${step} got its arguments`}>
                <OriginList step={step} />
              </Section>
            )}
            {steps.length > 0 && (
              <Section title="Steps">
                <FindingSteps runRef={ref} steps={steps} />
              </Section>
            )}
          </div>
          <div className="flex flex-col gap-4">
            {kind === "untrusted_flow" && (
              <Section title="Who else saw it">
                <FindingSpread id={finding.id} project={project} />
              </Section>
            )}
            <Handling finding={finding} people={people} whyNot={refusal} />
          </div>
        </div>
      </ContentScope>
    );
  },
);
