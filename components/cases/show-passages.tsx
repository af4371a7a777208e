"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { fetchRun } from "@/components/content/run-api";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { TextAreaField } from "@/components/ui/field";
import { outcomeOf } from "@/components/ui/loading-dialog";
import { plural } from "@/lib/core/text";

/** Gives one reason for all the runs whose passages a case would quote. */
export function ShowPassages({ refs }: { refs: string[] }): ReactNode {
  const router = useRouter();
  async function giveReason(reason: unknown): Promise<void> {
    for (const ref of refs) await fetchRun(ref, "/access", { method: "POST", body: JSON.stringify({ reason }) });
    router.refresh();
  }
  return (
    <ConfirmDialog
      trigger={{ size: "sm", children: "Show the passages" }}
      title={`Read the content of ${plural(refs.length, "run")}`}
      description="The timeline and the report then quote what steered each write. Your reason goes into the access log."
      verb="Show content"
      action={(_, form) => outcomeOf(giveReason(form.get("reason")))}
    >
      <TextAreaField name="reason" label="Reason" required />
    </ConfirmDialog>
  );
}
