"use client";

import { useMutation } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Button } from "@/components/ui/button";
import { explainRefusal } from "@/lib/core/access";
import { useContentScope } from "./content-scope";
import { fetchRun } from "./run-api";

const COMMON_REASONS = ["Investigating an incident", "Reviewing a finding", "Debugging the agent", "Routine audit"];

/** Asks for the one reason that opens a run's content, or says why this person sees structure only. */
export function AccessPrompt(): ReactNode {
  const { runRef, access, setAccess } = useContentScope();
  const id = useId();
  const giving = useMutation({
    mutationFn: (reason: string) => fetchRun(runRef, "/access", { method: "POST", body: JSON.stringify({ reason }) }),
    onSuccess: () => setAccess("open"),
  });
  if (access === "open") return null;
  if (access === "forbidden") {
    return (
      <p className="flex items-center gap-2 text-faint text-xs">
        <Lock className="size-3.5" /> You see structure only. {explainRefusal("content.read")}
      </p>
    );
  }
  return (
    <form
      className="flex flex-wrap items-center gap-2 text-xs max-sm:w-full"
      action={(form) => giving.mutate(String(form.get("reason")))}
    >
      <label htmlFor={id} className="flex items-center gap-1.5 text-muted">
        <Lock className="size-3.5" /> <span className="max-sm:sr-only">Reason to read content</span>
      </label>
      <input
        id={id}
        name="reason"
        required
        list={`${id}-common`}
        data-reason-for={runRef}
        placeholder="Say why, for the access log"
        className="-outline-offset-1 h-7 w-56 min-w-0 rounded-md border border-line-strong bg-surface px-2 placeholder:text-faint max-sm:w-0 max-sm:flex-1"
      />
      <datalist id={`${id}-common`}>
        {COMMON_REASONS.map((reason) => (
          <option key={reason} value={reason} />
        ))}
      </datalist>
      <Button type="submit" variant="primary" size="sm" disabled={giving.isPending}>
        Show content
      </Button>
      {giving.error && (
        <span role="alert" className="text-danger">
          {giving.error.message}
        </span>
      )}
    </form>
  );
}

/** Stands in for content that this person cannot read yet, and leads to the page's `AccessPrompt`. */
export function Locked(): ReactNode {
  const { runRef, access } = useContentScope();
  const toPrompt = (): void => document.querySelector<HTMLElement>(`[data-reason-for="${runRef}"]`)?.focus();
  return (
    <span className="inline-flex items-center gap-1.5 text-faint text-xs">
      <Lock className="size-3" />
      {access === "forbidden" ? (
        "Your roles do not include reading content"
      ) : (
        <button type="button" className="link" onClick={toPrompt}>
          Give a reason to read this
        </button>
      )}
    </span>
  );
}
