"use client";

import { ScanSearch } from "lucide-react";
import type { ReactNode } from "react";
import { useProjects } from "@/components/shell/current-project";
import { Link } from "@/components/ui/link";
import { searchableStart } from "@/lib/core/search/views";
import { pivotHref, searchHref } from "./links";

function IconLink({ label, hrefIn }: { label: string; hrefIn: (project: string) => string }): ReactNode {
  const { current } = useProjects();
  return (
    current && (
      <Link
        href={hrefIn(current.id)}
        aria-label={label}
        title={label}
        className="grid size-6 shrink-0 place-items-center rounded text-faint hover:bg-hover hover:text-fg"
      >
        <ScanSearch className="size-3.5" />
      </Link>
    )
  );
}

export function DigestPivot({ digest }: { digest: string }): ReactNode {
  return <IconLink label="Runs with the same bytes" hrefIn={(project) => pivotHref(project, "digest", digest)} />;
}

export function ValuePivot({ value }: { value: string }): ReactNode {
  return <IconLink label="Runs with this value" hrefIn={(project) => searchHref(project, searchableStart(value))} />;
}

export function RulePivot({ rule }: { rule: string }): ReactNode {
  return (
    <span className="inline-flex align-middle">
      <IconLink label="Runs with this rule" hrefIn={(project) => pivotHref(project, "rule", rule)} />
    </span>
  );
}
