import type { ReactNode } from "react";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { ChoicesField, SelectField, TextField } from "@/components/ui/field";
import { SEVERITIES, type Severity } from "@/lib/core/findings/finding";
import { createTargetAction } from "./actions";

export const FINDINGS_HEARD: Record<Severity, string> = {
  low: "All findings",
  medium: "Medium to critical findings",
  high: "High and critical findings",
  critical: "Critical findings",
};

const FORMATS = [
  { value: "webhook", label: "Signed webhook", hint: "JSON, signed as Standard Webhooks sets out" },
  { value: "slack", label: "Slack message", hint: "For the incoming webhook of a channel" },
];

export function NewTarget({ project }: { project: string }): ReactNode {
  return (
    <ConfirmDialog
      trigger={{ children: "New target", variant: "primary" }}
      title="New alert target"
      verb="Add target"
      action={createTargetAction}
      values={{ project }}
    >
      <TextField name="name" label="Name" autoComplete="off" required />
      <TextField
        name="url"
        label="Address"
        type="url"
        autoComplete="off"
        required
        hint="Only its host is shown afterwards."
      />
      <ChoicesField name="format" label="Format" type="radio" options={FORMATS} defaultValues={["webhook"]} />
      <div className="grid grid-cols-2 gap-4">
        <SelectField name="minSeverity" label="Findings" defaultValue="medium">
          {SEVERITIES.map((severity) => (
            <option key={severity} value={severity}>
              {FINDINGS_HEARD[severity]}
            </option>
          ))}
          <option value="">None</option>
        </SelectField>
        <SelectField name="approvals" label="Waiting approvals">
          <option value="yes">Send</option>
          <option value="no">Do not send</option>
        </SelectField>
      </div>
    </ConfirmDialog>
  );
}
