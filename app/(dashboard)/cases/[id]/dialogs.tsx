import type { ReactNode } from "react";
import { addNoteAction, holdCaseAction, updateCaseAction } from "@/app/(dashboard)/cases/actions";
import { CaseTitleField } from "@/components/cases/add-to-case";
import { CASE_STATUS_WORDS } from "@/components/cases/case-badges";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { SelectField, TextAreaField, TextField } from "@/components/ui/field";
import type { CaseView } from "@/lib/core/cases/views";
import { plural, visibleText } from "@/lib/core/text";

interface DialogProps {
  view: CaseView;
  whyNot?: string;
}

export function EditCase({
  view,
  people,
  whyNot,
}: DialogProps & { people: { id: string; name: string }[] }): ReactNode {
  return (
    <ConfirmDialog
      trigger={{ size: "sm", children: "Edit", disabledReason: whyNot }}
      title="Edit the case"
      verb="Save"
      action={updateCaseAction}
      values={{ id: view.id }}
    >
      <CaseTitleField defaultValue={view.title ?? ""} />
      <SelectField name="status" label="Status" defaultValue={view.status}>
        {Object.entries(CASE_STATUS_WORDS).map(([status, { label, meaning }]) => (
          <option key={status} value={status}>
            {label}: {meaning.toLowerCase()}
          </option>
        ))}
      </SelectField>
      <SelectField name="owner" label="Owner" defaultValue={view.owner?.id}>
        <option value="">Nobody</option>
        {people.map(({ id, name }) => (
          <option key={id} value={id}>
            {visibleText(name)}
          </option>
        ))}
      </SelectField>
    </ConfirmDialog>
  );
}

export function AddNote({ view, whyNot }: DialogProps): ReactNode {
  return (
    <ConfirmDialog
      trigger={{ size: "sm", children: "Add a note", disabledReason: whyNot }}
      title="Add a note"
      description="A note goes into the access log, and cannot be changed afterwards."
      verb="Add note"
      action={addNoteAction}
      values={{ id: view.id }}
    >
      <TextAreaField name="text" label="Note" required rows={5} />
      <SelectField
        name="ref"
        label="About"
        hint="If the note repeats a run's content, name the run: erasing it then erases the note."
      >
        <option value="">The whole case</option>
        {view.runList.map(({ ref, runId }) => (
          <option key={ref} value={ref}>
            {visibleText(runId)}
          </option>
        ))}
      </SelectField>
    </ConfirmDialog>
  );
}

export function HoldCase({ view, whyNot }: DialogProps): ReactNode {
  return (
    <ConfirmDialog
      trigger={{ size: "sm", children: "Place a hold", disabledReason: whyNot }}
      title={`Place a legal hold on ${plural(view.runs, "run")}`}
      description="Nothing in this case's runs expires or is erased until the hold is released. It also covers runs added later."
      verb="Place hold"
      action={holdCaseAction}
      values={{ id: view.id }}
    >
      <TextAreaField name="reason" label="Reason" required />
      <TextField name="reviewDate" label="Review by" type="date" required />
    </ConfirmDialog>
  );
}
