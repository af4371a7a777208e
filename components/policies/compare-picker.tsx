"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { type Query, withQuery } from "@/components/shell/href";
import { ChoiceFilter } from "@/components/ui/filter-chip";

export function ComparePicker({
  query,
  from,
  versions,
}: {
  query: Query;
  from: string;
  versions: string[];
}): ReactNode {
  const router = useRouter();
  return (
    <ChoiceFilter
      label="Compared with"
      searchable
      value={from}
      options={versions.map((value) => ({ value, label: value }))}
      onChange={(other) => router.push(withQuery("/policies/set", { ...query, from: other }), { scroll: false })}
    />
  );
}
