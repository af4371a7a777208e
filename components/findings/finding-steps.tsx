"use client";

import type { ReactNode } from "react";
import { ContentViewer } from "@/components/content/content-viewer";
import { STEP_OUTCOMES } from "@/components/run/step-words";
import { WordingBadge } from "@/components/runs/outcome-badge";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import type { StepView } from "@/lib/core/run/views";
import { stepHref } from "./links";

/** The steps that a finding is about, side by side. It goes inside a `ContentScope`. */
export function FindingSteps({ runRef, steps }: { runRef: string; steps: StepView[] }): ReactNode {
  return (
    <ol className="grid gap-x-6 gap-y-4 xl:auto-cols-fr xl:grid-flow-col">
      {steps.map(({ step, tool, outcome, policy, args }) => (
        <li key={step} className="flex min-w-0 flex-col gap-2">
          <div className="flex items-center gap-2">
            <Link href={stepHref(runRef, step)} className="link shrink-0 font-medium">
              Step {step}
            </Link>
            <HostileText text={tool} layout="line" mono className="font-semibold" />
            <WordingBadge {...STEP_OUTCOMES[outcome]} />
          </div>
          {policy && (
            <HostileText
              text={`${policy.rule}, version ${policy.version}`}
              layout="line"
              className="-mt-1.5 text-faint text-xs"
            />
          )}
          <ContentViewer label={`Arguments of step ${step}`} content={args} />
        </li>
      ))}
    </ol>
  );
}
