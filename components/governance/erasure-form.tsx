"use client";

import type { ReactNode } from "react";
import { SubmitButton } from "@/components/ui/action-form";
import type { FormAction } from "@/components/ui/action-result";
import { Badge } from "@/components/ui/badge";
import { shortDigest } from "@/components/ui/digest";
import { ChoicesField, TextAreaField, TextField } from "@/components/ui/field";
import { HostileText } from "@/components/ui/hostile-text";
import { Notice } from "@/components/ui/notice";
import { describeAmount, describeCoverage } from "@/lib/core/governance/inventory";
import type { ErasurePreview } from "@/lib/core/governance/views";
import { plural } from "@/lib/core/text";
import { type Confirmation, type Previewed, PreviewedForm } from "./previewed-form";
import { type GivenScope, ScopeFields } from "./scope-fields";

const EXTENTS = [
  {
    value: "content",
    label: "Content",
    hint: "The records stay and still verify. Their digests let someone confirm a guess.",
  },
  {
    value: "records",
    label: "Content and records",
    hint: "Each run in the scope is removed whole, and a signed tombstone takes its place.",
  },
];

/** The target's own name, unless that would be hard to type. */
function nameToType({ fields, preview: { scope, examples } }: Previewed<ErasurePreview>): string {
  const name = scope.kind === "run" ? examples[0]?.runId : (fields.taskId ?? fields.subject);
  if (name && /^[!-~]{1,40}$/.test(name)) return name;
  return scope.kind === "task" ? "erase" : shortDigest(scope.value);
}

function erasureConfirmation(previewed: Previewed<ErasurePreview>): Confirmation {
  const { runs, heldRuns, examples, copies, complete, openCases } = previewed.preview;
  const records = previewed.fields.extent === "records";
  const name = nameToType(previewed);
  const unlisted = runs + heldRuns - examples.length;
  const body = (
    <>
      <Notice
        tone="danger"
        title={`${complete ? "" : "At least "}${describeAmount(previewed.preview)} of content will go${records ? ", with the records" : ""}`}
      >
        This cannot be undone.
        {!complete && ` ${describeCoverage(previewed.preview)}`}
        {heldRuns > 0 && ` A legal hold keeps ${plural(heldRuns, "more run")} until its release.`}
        {copies.runs > 0 &&
          ` Some of the same bytes stay in ${copies.more ? "over " : ""}${plural(copies.runs, "other run")}.`}
        {examples.length === 0 && " No run has these bytes: they are a reason in the audit chain, which goes."}
      </Notice>
      {openCases > 0 && (
        <Notice tone="warn" title={`This is evidence in ${plural(openCases, "case")} not yet closed`}>
          Only a legal hold would keep it.
        </Notice>
      )}
      <ul aria-label="Runs in the scope" className="flex flex-wrap gap-x-4 gap-y-1 text-muted empty:hidden">
        {examples.map(({ ref, runId, isHeld }) => (
          <li key={ref} className="flex max-w-full items-center gap-1.5">
            <HostileText text={runId} layout="line" mono /> {isHeld && <Badge tone="warn">Held</Badge>}
          </li>
        ))}
        {unlisted > 0 && <li>and {plural(unlisted, "more run")}</li>}
      </ul>
      <TextAreaField
        name="reason"
        label="Reason"
        required
        hint="It outlasts the erasure, so give a ticket number and not a name."
      />
      <input type="hidden" name="name" value={name} />
      <TextField name="confirmation" label={`Type ${name} to confirm`} autoComplete="off" required />
    </>
  );
  const what = records ? "Erase" : "Erase content of";
  return {
    title: `${what} ${plural(runs, "run")}?`,
    verb: records ? "Erase content and records" : "Erase content",
    danger: true,
    body,
  };
}

interface ErasureFormProps {
  project: string;
  given: GivenScope;
  disabledReason: string | undefined;
  preview: FormAction;
  erase: FormAction;
}

export function ErasureForm({ project, given, disabledReason, preview, erase }: ErasureFormProps): ReactNode {
  return (
    <PreviewedForm
      preview={preview}
      confirm={erase}
      confirmation={erasureConfirmation}
      values={{ project }}
      footer={
        <SubmitButton className="self-start" disabledReason={disabledReason}>
          Preview the erasure
        </SubmitButton>
      }
      className="max-w-2xl"
    >
      <ScopeFields kinds={["ref", "taskId", "subject", "digest"]} given={given} />
      <ChoicesField name="extent" label="What goes" type="radio" options={EXTENTS} defaultValues={["content"]} />
    </PreviewedForm>
  );
}
