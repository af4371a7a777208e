"use client";

import type { ReactNode } from "react";
import { AddToCase } from "@/components/cases/add-to-case";
import { useRun } from "@/components/run/run-context";
import { ButtonLink } from "@/components/ui/button";
import { explainRefusal } from "@/lib/core/access";
import { HaltButton } from "./halt-button";

function useWhyNot(): string | undefined {
  return useRun().run.permissions.includes("incidents.respond") ? undefined : explainRefusal("incidents.respond");
}

/** What a responder can do about the run on its page, and the way to what it waits for. */
export function RunResponse({ request }: { request: string | null }): ReactNode {
  const { ref, project, termination, reconstructed, control, outcome } = useRun().run;
  const whyNot = useWhyNot();
  const notOpen = termination || reconstructed ? "This run has no next step to refuse." : undefined;
  const halted = control.halted ? "This run is halted already." : undefined;
  return (
    <>
      {request && control.block && !termination && (
        <ButtonLink
          size="sm"
          variant={outcome === "waiting" ? "primary" : "secondary"}
          title="Its latest request to resume"
          href={`/approvals/${request}`}
        >
          See request
        </ButtonLink>
      )}
      <AddToCase project={project} target={{ ref }} size="sm" disabledReason={whyNot} />
      <HaltButton project={project} target={ref} size="sm" disabledReason={notOpen ?? halted ?? whyNot} />
    </>
  );
}

export function AddStepToCase({ step }: { step: number }): ReactNode {
  const { ref, project } = useRun().run;
  return (
    <AddToCase
      project={project}
      target={{ ref, step }}
      label="Add step to case"
      size="sm"
      disabledReason={useWhyNot()}
    />
  );
}
