import type { ReactNode } from "react";
import { whyNot } from "@/app/_server/visit";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { SelectField, TextAreaField, TextField } from "@/components/ui/field";
import { DEFAULT_SET } from "@/lib/core/policies/views";
import type { Actor } from "@/lib/server/actor";
import { registerPolicyAction } from "./actions";

export function RegisterVersion({ actor, set, version }: { actor: Actor; set?: string; version?: string }): ReactNode {
  return (
    <ConfirmDialog
      trigger={{
        children: "Register a version",
        variant: "primary",
        disabledReason: whyNot(actor, "policies.register"),
      }}
      title="Register a policy version"
      description="It can never be changed or erased, and every member can read it."
      verb="Register"
      action={registerPolicyAction}
      values={{ project: actor.project }}
    >
      <div className="grid grid-cols-3 gap-3">
        <TextField name="set" label="Set" placeholder={DEFAULT_SET} defaultValue={set} />
        <TextField name="version" label="Version" placeholder="From the text" defaultValue={version} />
        <SelectField name="language" label="Language">
          <option value="cedar">Cedar</option>
          <option value="rego">Rego</option>
          <option value="text">Other</option>
        </SelectField>
      </div>
      <TextAreaField name="text" label="Text" rows={9} required spellCheck={false} />
      <TextField
        name="rules"
        label="Further rules"
        hint="Names, with commas between. Those in Cedar and Rego are found by themselves."
      />
    </ConfirmDialog>
  );
}
