"use client";

import { useMutation } from "@tanstack/react-query";
import { LoaderCircle, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { fetchApi } from "@/components/content/run-api";
import { withQuery } from "@/components/shell/href";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { EvidenceStatus, StoreReport } from "@/lib/core/log/views";
import { plural } from "@/lib/core/text";
import { FailureTable } from "./failure-table";

export function PassSection({ project, lastPass }: { project: string } & Pick<EvidenceStatus, "lastPass">): ReactNode {
  const check = useMutation({
    mutationFn: async (): Promise<StoreReport> =>
      (await fetchApi(withQuery("/verify", { project }), { method: "POST" })).json(),
  });
  const { data: fresh, error, isPending } = check;
  const failures = (fresh ?? lastPass)?.failures;
  const verifyNow = (
    <Button size="sm" disabled={isPending} onClick={() => check.mutate()}>
      {isPending ? <LoaderCircle className="animate-spin" /> : <ShieldCheck />} Verify now
    </Button>
  );
  const scope = fresh
    ? `Checked just now: ${plural(fresh.records, "record")} in ${plural(fresh.runs, "run")} and the audit chain.`
    : lastPass && (
        <>
          The last full pass ended at <Time value={lastPass.finishedAt} />.
        </>
      );
  return (
    <Section
      title="Verification"
      description="A pass over every record, seal, leaf and piece of content repeats in the background."
      actions={verifyNow}
      flush
    >
      <div className="p-4">
        {error ? (
          <Notice role="alert" tone="warn" title="The check did not finish">
            {error.message}
          </Notice>
        ) : failures ? (
          <Notice
            role="status"
            tone={failures.length > 0 ? "danger" : "ok"}
            title={failures.length > 0 ? "Evidence is broken" : "Nothing wrong was found"}
          >
            {scope}
          </Notice>
        ) : (
          <Notice tone="warn" title="Not checked yet">
            No full pass has covered this project yet.
          </Notice>
        )}
      </div>
      {failures && failures.length > 0 && <FailureTable failures={failures} whole="Store" />}
    </Section>
  );
}
