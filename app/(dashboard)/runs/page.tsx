import type { Metadata } from "next";
import { projectPage } from "@/app/_server/page";
import { whyNot } from "@/app/_server/visit";
import { FilterBar } from "@/components/runs/filter-bar";
import { isFiltered, NAME_FILTERS, type NameFilter } from "@/components/runs/filters";
import { NoRuns } from "@/components/runs/no-runs";
import { RUNS_PER_PAGE, RunsPager } from "@/components/runs/runs-pager";
import { RunsTable } from "@/components/runs/runs-table";
import { ResultActions } from "@/components/search/result-actions";
import { AutoRefresh } from "@/components/ui/auto-refresh";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { explainRefusal } from "@/lib/core/access";
import { briefFindings } from "@/lib/features/findings/brief-findings";
import { facetValues } from "@/lib/features/runs/facet-values";
import { listRuns } from "@/lib/features/runs/list-runs";
import { briefScores, scoreNames } from "@/lib/features/scores/brief-scores";
import { can } from "@/lib/server/actor";

export const metadata: Metadata = { title: "Runs" };

export default projectPage("/runs", async ({ ctx, actor, query }) => {
  const kinds = Object.keys(NAME_FILTERS) as NameFilter[];
  const [page, names, score] = await Promise.all([
    listRuns(ctx, actor, { limit: RUNS_PER_PAGE, ...query }),
    Promise.all(kinds.map(async (kind) => [kind, await facetValues(ctx, actor, kind)])),
    scoreNames(ctx, actor),
  ]);
  const [scores, findings] = await Promise.all([briefScores(ctx, page.items), briefFindings(ctx, page.items)]);
  // Checks follow an import closely. Otherwise the list holds still, so that no row moves under the pointer.
  const justImported = page.items.some(
    ({ reconstructed, sealed, integrity }) => reconstructed && sealed && integrity === "unchecked",
  );
  return (
    <>
      <PageHeader
        title="Runs"
        actions={
          page.items.length > 0 && (
            <ResultActions
              project={actor.project}
              list="/runs"
              query={query}
              whyNot={whyNot(actor, "incidents.respond")}
            />
          )
        }
        description={!can(actor, "content.read") && `Goals are hidden. ${explainRefusal("content.read")}`}
      />
      <FilterBar query={query} names={{ ...Object.fromEntries(names), score }} />
      {justImported && <AutoRefresh />}
      <Card>
        {page.items.length > 0 ? (
          <>
            <RunsTable runs={page.items} scores={scores} firstScore={query.score} findings={findings} />
            <RunsPager path="/runs" query={query} page={page} />
          </>
        ) : (
          <NoRuns project={actor.project} narrowed={isFiltered(query) || Boolean(query.cursor)} />
        )}
      </Card>
    </>
  );
});
