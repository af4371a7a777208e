import { TextField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { describeAmount, describeCoverage } from "@/lib/core/governance/inventory";
import { type PolicyChange, SHORTEN_CONFIRMATION } from "@/lib/core/governance/policy-change";
import type { PolicyPreview } from "@/lib/core/governance/views";
import { plural } from "@/lib/core/text";
import { BandChart } from "./band-chart";
import { ChangeList } from "./change-list";
import type { Confirmation, Previewed } from "./previewed-form";

export function policyConfirmation({
  fields,
  preview,
}: Previewed<PolicyPreview & { changes: PolicyChange[] }>): Confirmation {
  const { shortens, atOnce, runsRemoved, held, byTimeLeft, changes, complete } = preview;
  const expiring = `On saving, ${complete ? "" : "at least "}${describeAmount(atOnce)} will expire`;
  const calm = complete ? "No content expires on saving" : "Nothing that was counted expires on saving";
  const version = Number(fields.replaces) + 1;
  const body = (
    <>
      <ChangeList changes={changes} />
      {!complete && (
        <Notice tone="warn" title="This count is partial">
          {describeCoverage(preview)}
        </Notice>
      )}
      <Notice tone={atOnce.pieces + runsRemoved > 0 ? "danger" : "neutral"} title={atOnce.pieces > 0 ? expiring : calm}>
        {runsRemoved > 0 && `The next sweep removes the records of ${plural(runsRemoved, "run")}. `}
        {held.pieces > 0 && `Legal holds keep ${describeAmount(held)}. `}
        What has expired never comes back, whatever the new windows.
      </Notice>
      <section>
        <h3 className="mb-2 font-medium">When the rest expires</h3>
        <BandChart
          label="Content by time left"
          bands={byTimeLeft}
          empty={complete ? "Nothing else is due to expire." : "Nothing else that was counted is due to expire."}
        />
      </section>
      {shortens && (
        <TextField
          name="confirmation"
          label={`This shortens a window. Type "${SHORTEN_CONFIRMATION}" to confirm`}
          pattern={SHORTEN_CONFIRMATION}
          autoComplete="off"
          required
        />
      )}
    </>
  );
  return {
    title: `Save version ${version}?`,
    verb: shortens ? "Shorten and save" : "Save the policy",
    danger: shortens,
    body,
  };
}
