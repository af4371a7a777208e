import { CircleCheck, CircleHelp, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { runHref } from "@/components/runs/links";
import type { FormAction } from "@/components/ui/action-result";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Digest } from "@/components/ui/digest";
import { ChoicesField, TextAreaField } from "@/components/ui/field";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import { formatTime } from "@/components/ui/time";
import type { Effect } from "@/lib/core/resume/effects";
import type { EffectList, Texts } from "@/lib/core/resume/sheet";
import { plural } from "@/lib/core/text";
import { SheetText } from "./sheet-text";

const STATUS = {
  ok: { tone: "ok", icon: CircleCheck, children: "Done" },
  error: { tone: "danger", icon: CircleX, children: "Failed" },
  in_doubt: { tone: "warn", icon: CircleHelp, children: "In doubt" },
} as const;

interface Settling {
  settle: FormAction;
  cannotSettle: string | null;
}

function SettleDialog({
  effect: { ref, step, settleAfter = "" },
  settle,
  cannotSettle,
}: Settling & { effect: Effect }): ReactNode {
  const options = [
    { value: "ok", label: "It happened", hint: "The agent is given a result, and the tool never runs again." },
    {
      value: "error",
      label: "It was tried, and failed",
      hint: "The agent is given an error, and the tool never runs again.",
    },
    {
      value: "not_happened",
      label: "It did not happen",
      hint: `The agent may run the tool again. Allowed from ${formatTime(settleAfter)}, when the call has timed out.`,
    },
  ];
  return (
    <ConfirmDialog
      trigger={{
        children: "Settle",
        size: "sm",
        "aria-label": `Settle step ${step}`,
        disabledReason: cannotSettle ?? undefined,
      }}
      title={`Settle step ${step}`}
      description="Look in the system that the tool called. If it keeps idempotency keys, search it for this one."
      verb="Settle effect"
      action={settle}
      values={{ ref, step: String(step) }}
    >
      <ChoicesField type="radio" name="status" label="What became of it" options={options} />
      <TextAreaField name="reason" label="How you know" rows={2} required />
      <TextAreaField name="result" label="Result for the agent" hint="Optional. JSON or text." rows={2} />
    </ConfirmDialog>
  );
}

export function EffectsSection({
  effects,
  texts,
  runRef,
  ...settling
}: Settling & { effects: EffectList; texts: Texts; runRef: string }): ReactNode {
  const { doubts, done, doneCount } = effects;
  return (
    <Section
      title="Effects"
      description={
        doubts.length > 0 &&
        "An effect in doubt is held back until it is settled. Approving a resume does not settle it."
      }
      flush
    >
      {doubts.length + doneCount === 0 && <p className="px-4 py-3 text-faint">It has had none.</p>}
      <ul className="divide-y">
        {[...doubts, ...done.toReversed()].map((effect) => (
          <li key={`${effect.ref}/${effect.step}`} className="flex items-start gap-3 px-4 py-2.5">
            <div className="min-w-0 flex-1">
              <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
                <Badge {...STATUS[effect.status]} />
                <Link className="link" href={`${runHref(effect.ref)}?step=${effect.step}`}>
                  Step {effect.step}
                  {effect.ref !== runRef && " of an earlier run"}
                </Link>
                <HostileText mono text={effect.tool} className="font-medium" />
                <span className="text-faint text-xs">
                  key <Digest value={effect.key} label="idempotency key" />
                </span>
              </div>
              {texts && (
                <div className="mt-0.5 line-clamp-6 text-muted">
                  <SheetText of={effect.args} texts={texts} mono />
                </div>
              )}
            </div>
            {effect.status === "in_doubt" && <SettleDialog effect={effect} {...settling} />}
          </li>
        ))}
      </ul>
      {doneCount > done.length && (
        <p className="border-t px-4 py-2 text-faint">
          And {plural(doneCount - done.length, "earlier effect")}, on the run's timeline.
        </p>
      )}
    </Section>
  );
}
