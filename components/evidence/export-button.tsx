"use client";

import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { fetchApi } from "@/components/content/run-api";
import { withQuery } from "@/components/shell/href";
import type { ActionResult } from "@/components/ui/action-result";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { ChoicesField, TextField } from "@/components/ui/field";
import { plural } from "@/lib/core/text";

interface Props {
  project: string;
  refs: readonly string[];
  /** Exports this case: the same runs, and its report. */
  caseId?: string;
  /** Why this person may not export content, if they may not. */
  noContent?: string;
}

const CONTENT = {
  value: "content",
  label: "Content",
  hint: "Goals, arguments and results, as far as they are still held",
};
const BROKEN = {
  value: "broken",
  label: "Broken runs",
  hint: "They are marked as broken. Without this, a break stops the export",
};

async function download({ project, refs, caseId }: Props, form: FormData): Promise<ActionResult> {
  const include = form.getAll("include");
  const reason = String(form.get("reason")).trim() || undefined;
  const body = JSON.stringify({
    refs: caseId ? undefined : refs,
    reason,
    content: include.includes("content"),
    includeBroken: include.includes("broken"),
  });
  try {
    const response = await fetchApi(withQuery(caseId ? `/cases/${caseId}/bundle` : "/bundles", { project }), {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
    });
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: `intentlog-${refs[0]?.slice(0, 8)}.tar` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    return { ok: true };
  } catch (error) {
    return { ok: false, message: (error as Error).message };
  }
}

export function ExportButton(props: Props): ReactNode {
  const { refs, noContent } = props;
  const label = (
    <>
      <Download /> Export
    </>
  );
  return (
    <ConfirmDialog
      trigger={{ size: "sm", children: label }}
      title={`Export ${plural(refs.length, "run")}`}
      description="A signed archive of records, seals and proofs, which anyone with the public keys can verify offline."
      verb="Export bundle"
      action={(_, form) => download(props, form)}
    >
      <ChoicesField name="include" label="Also include" options={noContent ? [BROKEN] : [CONTENT, BROKEN]} />
      {noContent && <p className="text-faint text-xs">Content is left out. {noContent}</p>}
      <TextField name="reason" label="Reason" hint="It goes in the access log, and is needed for content." />
    </ConfirmDialog>
  );
}
