"use client";

import { LoaderCircle, Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { type FormEvent, type ReactNode, useOptimistic, useTransition } from "react";
import { ScoreFilter } from "@/components/scores/score-filter";
import { type Query, withQuery } from "@/components/shell/href";
import { Button } from "@/components/ui/button";
import { ChoiceFilter } from "@/components/ui/filter-chip";
import { KeyHint } from "@/components/ui/key-hint";
import { isFiltered, NAME_FILTERS, type NameFilter } from "./filters";
import { INTEGRITY_WORDS } from "./integrity-badge";
import { OUTCOME_WORDS } from "./outcome-badge";
import { TimeFilter } from "./time-filter";

const WORD_FILTERS = [
  { name: "outcome", label: "Outcome", words: OUTCOME_WORDS },
  { name: "integrity", label: "Integrity", words: INTEGRITY_WORDS },
  {
    name: "has",
    label: "Signals",
    words: { denials: { label: "Denied calls" }, gaps: { label: "Step gaps" }, errors: { label: "Tool errors" } },
  },
];

export function FilterBar({
  query: loaded,
  names,
}: {
  query: Query;
  names: Record<NameFilter | "score", string[]>;
}): ReactNode {
  const router = useRouter();
  const [loading, startLoading] = useTransition();
  // A second choice made while the first is loading builds on the first.
  const [query, setQuery] = useOptimistic(loaded);

  function show(next: Query): void {
    startLoading(() => {
      setQuery(next);
      router.push(withQuery("/runs", next), { scroll: false });
    });
  }
  const change = (changes: Query): void => show({ ...query, ...changes, cursor: undefined });
  const bind = (name: string): { value: string | undefined; onChange: (value?: string) => void } => ({
    value: query[name],
    onChange: (value) => change({ [name]: value }),
  });

  function findRun(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    change({ runId: String(new FormData(event.currentTarget).get("runId")) });
  }

  return (
    <search aria-label="Filter runs" aria-busy={loading} className="flex flex-wrap items-center gap-1.5">
      <form
        onSubmit={findRun}
        className="flex h-7 w-48 items-center gap-1.5 rounded-md border bg-surface pr-1 pl-2 focus-within:border-accent max-sm:w-full"
      >
        {loading ? (
          <LoaderCircle className="size-3.5 animate-spin text-faint" />
        ) : (
          <Search className="size-3.5 text-faint" />
        )}
        <input
          key={query.runId}
          data-search
          name="runId"
          aria-label="Run id"
          placeholder="Exact run id"
          defaultValue={query.runId}
          className="h-full min-w-0 flex-1 text-xs outline-none placeholder:text-faint"
        />
        <KeyHint>/</KeyHint>
      </form>
      {Object.entries(NAME_FILTERS).map(([name, label]) => (
        <ChoiceFilter
          key={name}
          label={label}
          searchable
          options={names[name as NameFilter].map((value) => ({ value, label: value }))}
          {...bind(name)}
        />
      ))}
      {WORD_FILTERS.map(({ name, label, words }) => (
        <ChoiceFilter
          key={name}
          label={label}
          options={Object.entries(words).map(([value, { label }]) => ({ value, label }))}
          {...bind(name)}
        />
      ))}
      <ScoreFilter query={query} names={names.score} onChange={change} />
      <TimeFilter from={query.from} to={query.to} onChange={change} />
      {isFiltered(query) && (
        <Button variant="ghost" size="sm" onClick={() => show({ project: query.project })}>
          Clear all
        </Button>
      )}
    </search>
  );
}
