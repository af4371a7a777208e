import type { ReactNode } from "react";
import { pagerLinks, type Query } from "@/components/shell/href";
import { KeyHint } from "@/components/ui/key-hint";
import { Pager } from "@/components/ui/pager";
import type { Page, RunSummary } from "@/lib/core/run/views";
import { plural } from "@/lib/core/text";

export const RUNS_PER_PAGE = 50;

export function RunsPager({ path, query, page }: { path: string; query: Query; page: Page<RunSummary> }): ReactNode {
  const paged = query.cursor || page.nextCursor;
  return (
    <Pager {...pagerLinks(path, query, page.nextCursor)}>
      {plural(page.items.length, "run")}
      {paged && " on this page"}, newest first
      <span className="ml-4 max-md:hidden">
        <KeyHint>j</KeyHint> <KeyHint>k</KeyHint> to move, <KeyHint>Enter</KeyHint> to open
      </span>
    </Pager>
  );
}
