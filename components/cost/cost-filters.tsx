"use client";

import { useRouter } from "next/navigation";
import type { FormEvent, ReactNode } from "react";
import { type Query, withQuery } from "@/components/shell/href";
import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/field";
import { ChoiceFilter, FilterChip } from "@/components/ui/filter-chip";

export interface CostFilter {
  name: string;
  label: string;
  searchable?: boolean;
  options: { value: string; label: string }[];
}

interface CostFiltersProps {
  query: Query;
  filters: CostFilter[];
}

export function CostFilters({ query, filters }: CostFiltersProps): ReactNode {
  const router = useRouter();
  const { from, to } = query;
  const change = (changes: Query): void =>
    router.push(withQuery("/cost", { ...query, cursor: undefined, ...changes }), { scroll: false });

  function applyDays(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    change(Object.fromEntries(new FormData(event.currentTarget)) as Query);
    event.currentTarget.closest<HTMLElement>("[popover]")?.hidePopover();
  }

  return (
    <search aria-label="Filter costs" className="flex flex-wrap items-center gap-1.5">
      {filters.map(({ name, ...filter }) => (
        <ChoiceFilter key={name} {...filter} value={query[name]} onChange={(value) => change({ [name]: value })} />
      ))}
      <FilterChip
        label="Days"
        chosen={[from && `from ${from}`, to && `before ${to}`].filter(Boolean).join(", ") || undefined}
        onClear={() => change({ from: undefined, to: undefined })}
      >
        <form key={`${from} ${to}`} onSubmit={applyDays} className="flex flex-col gap-2 p-2">
          <TextField name="from" label="From (UTC)" type="date" max="9999-12-31" defaultValue={from} required />
          <TextField name="to" label="Before (UTC)" type="date" max="9999-12-31" defaultValue={to} />
          <Button type="submit" size="sm" className="self-end">
            Apply
          </Button>
        </form>
      </FilterChip>
    </search>
  );
}
