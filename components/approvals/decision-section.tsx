import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { ActionForm, SubmitButton } from "@/components/ui/action-form";
import type { FormAction } from "@/components/ui/action-result";
import { Section } from "@/components/ui/card";
import { TextAreaField } from "@/components/ui/field";
import { HostileText } from "@/components/ui/hostile-text";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { HandoverSheet } from "@/lib/core/resume/sheet";
import { plural } from "@/lib/core/text";
import { SheetText } from "./sheet-text";
import { STATUS_WORDS } from "./words";

const VOIDED = {
  gate: "The gate ran again, and found something that the request did not show. The runtime must ask again",
  other_claim: "A worker took the run over under another request",
  run_ended: "The run has ended",
};

export function DecisionSection({ sheet, decide }: { sheet: HandoverSheet; decide: FormAction }): ReactNode {
  const { id, status, cannot, decisions, texts, voidedBy } = sheet;
  const { label, meaning, tone, icon } = STATUS_WORDS[status];
  const isWaiting = status === "waiting";
  const terms = (
    <>
      {sheet.approvals} of {plural(sheet.approvalsNeeded, "approval")}. Expires{" "}
      <Time value={sheet.expiresAt} precision="minute" />. An approval covers this sheet, is used once, and renews no
      grant.
    </>
  );
  const buttons = (
    <div className="flex flex-wrap items-center gap-2">
      <SubmitButton name="decision" value="approved" disabledReason={cannot.approve ?? undefined}>
        <Check /> Approve
      </SubmitButton>
      <SubmitButton name="decision" value="rejected" variant="secondary" disabledReason={cannot.reject ?? undefined}>
        <X /> Reject
      </SubmitButton>
      {cannot.approve && <p className="text-muted text-xs">{cannot.approve}</p>}
    </div>
  );
  return (
    <Section title="Decision" description={isWaiting && terms}>
      {/* The form stays mounted once the request closes, so that the answer to a late click is still shown. */}
      <ActionForm action={decide} values={{ request: id }} footer={isWaiting && buttons} className="gap-3">
        {!isWaiting && (
          <Notice tone={tone} icon={icon} title={label}>
            {voidedBy ? VOIDED[voidedBy] : meaning}.
          </Notice>
        )}
        {decisions.map(({ decision, by, at, note }) => (
          <div key={at}>
            <p className="text-faint text-xs">
              <HostileText text={by} className="font-medium text-fg" /> {decision} at <Time value={at} />
            </p>
            <SheetText of={note} texts={texts} />
          </div>
        ))}
        {isWaiting && !cannot.reject && <TextAreaField name="reason" label="Reason" rows={2} required />}
      </ActionForm>
    </Section>
  );
}
