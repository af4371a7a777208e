"use client";

import { createContext, type ReactNode, use } from "react";
import { useProjects } from "@/components/shell/current-project";
import { projectHref } from "@/components/shell/href";
import { ButtonLink } from "@/components/ui/button";
import { usePolled } from "@/components/ui/use-polled";

const Waiting = createContext(0);

/** Asks once, for every place that shows the count. */
export function WaitingProvider({ children }: { children: ReactNode }): ReactNode {
  const { current } = useProjects();
  const body = usePolled(current && `/api/v1/approvals?project=${current.id}`);
  return <Waiting value={body ? JSON.parse(body).items.length : 0}>{children}</Waiting>;
}

export function WaitingCount(): ReactNode {
  const count = use(Waiting);
  if (count === 0) return null;
  return (
    <span className="min-w-5 rounded-full bg-accent-solid px-1.5 text-center text-on-solid text-xs tabular-nums leading-5">
      {count} <span className="sr-only">waiting</span>
    </span>
  );
}

/** For a phone, where the navigation and its count are out of sight. */
export function WaitingLink(): ReactNode {
  const { current } = useProjects();
  if (use(Waiting) === 0 || !current) return null;
  return (
    <ButtonLink size="sm" variant="ghost" href={projectHref(current.id, "/approvals")} className="ml-auto">
      Approvals <WaitingCount />
    </ButtonLink>
  );
}
