import type { ReactNode } from "react";
import { ContentViewer } from "@/components/content/content-viewer";
import { ExportMenu } from "@/components/exports/export-menu";
import { FindingNotices } from "@/components/findings/row-findings";
import { AddStepToCase } from "@/components/halts/run-response";
import { SelectedOrigins } from "@/components/origins/selected-origins";
import { ruleHref } from "@/components/policies/links";
import { runHref } from "@/components/runs/links";
import { pivotHref } from "@/components/search/links";
import { RulePivot } from "@/components/search/pivot-links";
import { Badge } from "@/components/ui/badge";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Digest } from "@/components/ui/digest";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { StepView } from "@/lib/core/run/views";
import { RecordFacts } from "./record-facts";
import { useRun } from "./run-context";
import { EFFECT_BASES, formatDuration, NotRecorded, STEP_OUTCOMES } from "./step-words";
import { useView } from "./use-view";

function Pivot({ filter, value }: { filter: "tool" | "version"; value: string }): ReactNode {
  return (
    <Link href={pivotHref(useRun().run.project, filter, value)} title={`Runs with this ${filter}`} className="link">
      <HostileText text={value} mono />
    </Link>
  );
}

export function StepDetail({ step }: { step: StepView }): ReactNode {
  const { run } = useRun();
  const view = useView();
  const { policy, outcome, earlier, cost } = step;
  const { meaning, tone, icon } = STEP_OUTCOMES[outcome];
  const inferred = (field: string, words: string): ReactNode => step.inferred.includes(field) && <Badge>{words}</Badge>;
  return (
    <>
      {outcome !== "ok" && outcome !== "error" && (
        <Notice tone={tone} icon={icon}>
          {outcome === "no_result" && run.reconstructed ? "The source holds this call, and no result for it" : meaning}.{" "}
          {earlier && (
            <Link href={`${runHref(earlier.ref)}?step=${earlier.step}`} className="link">
              See step {earlier.step}
              {earlier.ref !== run.ref && " of an earlier run"}
            </Link>
          )}
        </Notice>
      )}
      <FindingNotices step={step.step} />
      <DescriptionList>
        <Description term="Tool">
          <Pivot filter="tool" value={step.tool} /> {step.effect}s,{" "}
          <span className="text-faint">{EFFECT_BASES[step.effectBasis]}</span>
        </Description>
        <Description term={outcome === "denied" ? "Denied by" : "Accepted by"}>
          {policy ? (
            <>
              <Link href={ruleHref(run.project, policy)} title="Read this rule, as it was then" className="link">
                <HostileText text={policy.rule} mono />
              </Link>
              <RulePivot rule={policy.rule} /> at version <Pivot filter="version" value={policy.version} />
              {policy.set && <HostileText text={` of ${policy.set}`} />}
            </>
          ) : (
            <NotRecorded />
          )}
        </Description>
      </DescriptionList>
      <ContentViewer label="Arguments" content={step.args} {...view} />
      {step.args.state === "available" && <SelectedOrigins step={step.step} />}
      {step.result && (
        <ContentViewer
          label="Result"
          content={step.result}
          aside={inferred("status", "Outcome inferred from its text")}
          {...view}
        />
      )}
      {step.observation && (
        <ContentViewer
          label="Observation"
          content={step.observation}
          aside={
            inferred("observation", "Inferred") || (
              <span className="text-faint text-xs">what the model had just seen</span>
            )
          }
          {...view}
        />
      )}
      <RecordFacts {...step}>
        <Description term="Duration">
          {step.durationMs === null ? <NotRecorded /> : formatDuration(step.durationMs)}
        </Description>
        {!step.observation && (
          <Description term="Observation">
            <NotRecorded />
          </Description>
        )}
        {cost !== null && (
          <Description term="Cost">
            <HostileText text={typeof cost === "object" ? `${cost.amount} ${cost.currency}` : String(cost)} />
          </Description>
        )}
        {step.name && (
          <Description term="Step name">
            <HostileText text={step.name} mono />
          </Description>
        )}
        {policy?.decisionId && (
          <Description term="Decision id">
            <HostileText text={policy.decisionId} mono />
          </Description>
        )}
        {step.key && (
          <Description term="Idempotency key">
            <Digest value={step.key} label="key" />
          </Description>
        )}
      </RecordFacts>
      <div className="flex flex-wrap gap-2">
        <AddStepToCase step={step.step} />
        <ExportMenu list={`/runs/${run.ref}/steps`} label="All steps as a file" size="sm" />
      </div>
    </>
  );
}
