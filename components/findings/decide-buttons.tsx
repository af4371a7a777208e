import type { ReactNode } from "react";
import type { FormAction } from "@/components/ui/action-result";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { TextAreaField } from "@/components/ui/field";
import { HostileText } from "@/components/ui/hostile-text";
import type { Decision, FindingStatus, FindingView } from "@/lib/core/findings/finding";

const VERBS: Record<Decision, string> = {
  open: "Reopen",
  acknowledged: "Acknowledge",
  resolved: "Resolve",
  dismissed: "Dismiss",
};

const OFFERED: Record<FindingStatus, Decision[]> = {
  open: ["acknowledged", "resolved", "dismissed"],
  acknowledged: ["resolved", "dismissed"],
  resolved: ["open"],
  dismissed: ["open"],
  cleared: [],
};

export interface Deciding {
  decide: FormAction;
  /** Why this person cannot decide. */
  whyNot: string | undefined;
}

export function DecideButtons({
  finding,
  decide,
  whyNot,
  small,
}: Deciding & { finding: FindingView; small?: boolean }): ReactNode {
  return OFFERED[finding.status].map((status) => (
    <ConfirmDialog
      key={status}
      trigger={{ children: VERBS[status], disabledReason: whyNot, ...(small && { size: "sm", variant: "ghost" }) }}
      title={`${VERBS[status]} “${finding.title}”?`}
      description={<HostileText text={finding.summary} />}
      verb={`${VERBS[status]} finding`}
      action={decide}
      values={{ id: finding.id, status }}
    >
      <TextAreaField name="reason" label="Reason" required hint="It is kept in the access log, under your name." />
    </ConfirmDialog>
  ));
}
