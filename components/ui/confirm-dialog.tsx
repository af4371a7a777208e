"use client";

import { type ReactNode, useState } from "react";
import { ActionForm, type ActionFormProps, SubmitButton } from "./action-form";
import { Button, type ButtonProps } from "./button";
import { Dialog, type DialogProps } from "./dialog";
import { DialogButton } from "./dialog-button";

interface ConfirmDialogProps
  extends Pick<DialogProps, "title" | "description">,
    Pick<ActionFormProps, "action" | "values" | "children"> {
  /** The button that opens the dialog. */
  trigger: Pick<ButtonProps, "children" | "variant" | "size" | "className" | "disabledReason" | "aria-label">;
  /** What the confirming button does, such as "Revoke key". */
  verb: string;
  danger?: boolean;
}

/** Asks before running an action, with any fields as children. It closes on success; an error or a secret stays inside. */
export function ConfirmDialog({ trigger, title, description, verb, danger, ...form }: ConfirmDialogProps): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <DialogButton {...trigger} onOpen={() => setOpen(true)} />
      {open && (
        <Dialog title={title} description={description} onClose={close}>
          <ActionForm
            {...form}
            onSuccess={({ secret }) => setOpen(Boolean(secret))}
            footer={
              <div className="flex justify-end gap-2">
                <Button onClick={close}>Cancel</Button>
                <SubmitButton variant={danger ? "danger" : "primary"}>{verb}</SubmitButton>
              </div>
            }
            secretFooter={
              <Button onClick={close} className="self-end">
                Done
              </Button>
            }
          />
        </Dialog>
      )}
    </>
  );
}
