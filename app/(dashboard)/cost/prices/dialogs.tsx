import type { ReactNode } from "react";
import { removePriceAction, setPriceAction } from "@/app/(dashboard)/cost/actions";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { TextField } from "@/components/ui/field";
import { HostileText } from "@/components/ui/hostile-text";
import type { Price } from "@/lib/core/cost/prices";

export interface Offer {
  project: string;
  disabledReason: string | undefined;
}

/** With a whole price, it corrects that one. */
export function SetPrice({ project, disabledReason, given }: Offer & { given: Partial<Price> }): ReactNode {
  const corrects = given.perCall !== undefined;
  const look = corrects
    ? ({ children: "Correct", size: "sm", variant: "ghost" } as const)
    : ({ children: "Add a price", variant: "primary" } as const);
  return (
    <ConfirmDialog
      trigger={{ ...look, disabledReason }}
      title={corrects ? "Correct this price" : "Add a price"}
      description="It applies from its first day until the tool's next price, to calls that are already recorded too."
      verb="Save price"
      action={setPriceAction}
      values={{ project }}
    >
      <TextField name="tool" label="Tool" required defaultValue={given.tool} readOnly={corrects} />
      <div className="grid grid-cols-2 gap-4">
        <TextField
          name="since"
          label="First day (UTC)"
          type="date"
          required
          defaultValue={given.since}
          readOnly={corrects}
        />
        <TextField
          name="currency"
          label="Currency"
          required
          maxLength={3}
          placeholder="USD"
          defaultValue={given.currency}
        />
        <TextField name="perCall" label="Per call" inputMode="decimal" placeholder="0" defaultValue={given.perCall} />
        <TextField
          name="perByte"
          label="Per byte of arguments"
          inputMode="decimal"
          placeholder="0"
          defaultValue={given.perByte}
        />
      </div>
    </ConfirmDialog>
  );
}

export function RemovePrice({ project, disabledReason, price: { tool, since } }: Offer & { price: Price }): ReactNode {
  return (
    <ConfirmDialog
      trigger={{ children: "Remove", size: "sm", variant: "ghost", disabledReason }}
      title={
        <>
          Remove the price of <HostileText text={tool} mono /> since {since}?
        </>
      }
      description="Its calls get the tool's earlier price, or become unpriced."
      verb="Remove price"
      danger
      action={removePriceAction}
      values={{ project, price: JSON.stringify({ tool, since }) }}
    />
  );
}
