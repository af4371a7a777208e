"use client";

import { OctagonPause } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { fetchApi } from "@/components/content/run-api";
import { type Result, wholeResult } from "@/components/search/whole-result";
import { withQuery } from "@/components/shell/href";
import { ActionForm, SubmitButton } from "@/components/ui/action-form";
import { Button, type ButtonProps } from "@/components/ui/button";
import { TextAreaField } from "@/components/ui/field";
import { LoadingDialog, outcomeOf } from "@/components/ui/loading-dialog";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/core/text";

/** Each run takes a transaction, so a request stays short. */
const RUNS_AT_ONCE = 100;

function HaltForm({ project, refs, close }: { project: string; refs: string[]; close: () => void }): ReactNode {
  const router = useRouter();
  const [{ sent, halted, ended, damaged }, setProgress] = useState({ sent: 0, halted: 0, ended: 0, damaged: 0 });

  /** After a failure, sending the form again goes on from where it stopped. */
  async function halt(reason: string): Promise<void> {
    const progress = { sent, halted, ended, damaged };
    while (progress.sent < refs.length) {
      const batch = refs.slice(progress.sent, progress.sent + RUNS_AT_ONCE);
      const init = { method: "POST", body: JSON.stringify({ refs: batch, reason }) };
      const report = await (await fetchApi(withQuery("/halts", { project }), init)).json();
      progress.sent += batch.length;
      progress.halted += report.halted.length;
      progress.ended += report.ended.length;
      progress.damaged += report.damaged?.length ?? 0;
      setProgress({ ...progress });
    }
    router.refresh();
  }

  if (sent === refs.length) {
    return (
      <div className="flex flex-col gap-4">
        <Notice tone={sent > 0 ? "ok" : "neutral"} role="status">
          {sent > 0 ? `Halted ${plural(halted, "run")}.` : "None of these runs is open, so there is nothing to halt."}
          {ended > 0 && ` ${plural(ended, "run")} had ended in the meantime.`}
        </Notice>
        {damaged > 0 && (
          <Notice tone="danger" title={`${plural(damaged, "broken run")} could not be halted`}>
            Such a run takes no step for now. After intentlog rebuild, halt it again.
          </Notice>
        )}
        <Button autoFocus onClick={close} className="self-end">
          Done
        </Button>
      </div>
    );
  }
  const footer = (
    <div className="flex items-center justify-end gap-2">
      {sent > 0 && <span className="mr-auto text-muted">{plural(halted, "run")} halted so far</span>}
      <Button onClick={close}>Cancel</Button>
      <SubmitButton variant="danger">Halt {plural(refs.length - sent, "run")}</SubmitButton>
    </div>
  );
  return (
    <ActionForm action={(_, form) => outcomeOf(halt(String(form.get("reason"))))} footer={footer}>
      <TextAreaField name="reason" label="Reason" required autoFocus hint="Whoever decides on a resume will see it." />
    </ActionForm>
  );
}

interface HaltButtonProps extends Pick<ButtonProps, "size" | "disabledReason"> {
  project: string;
  /** One run's ref, the refs of some open runs, or a result whose open runs are meant. */
  target: string | string[] | Result;
}

export function HaltButton({ project, target, ...look }: HaltButtonProps): ReactNode {
  const isOne = typeof target === "string";
  async function load(signal: AbortSignal): Promise<string[]> {
    if (isOne || Array.isArray(target)) return [target].flat();
    return (await wholeResult({ ...target, query: { ...target.query, open: "true" } }, signal)).map(({ ref }) => ref);
  }
  const label = (
    <>
      <OctagonPause /> {isOne ? "Halt" : "Halt open runs"}
    </>
  );
  return (
    <LoadingDialog
      trigger={{ ...look, children: label }}
      title={isOne ? "Halt this run" : "Halt all of these runs that are open"}
      description="A halted run's next step is refused, and only an approved resume lets it go on. A step already under way is not called back."
      load={load}
    >
      {(refs, close) => <HaltForm project={project} refs={refs} close={close} />}
    </LoadingDialog>
  );
}
