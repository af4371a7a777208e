import { Search, SearchX } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { projectPage } from "@/app/_server/page";
import { whyNot } from "@/app/_server/visit";
import { RUNS_PER_PAGE } from "@/components/runs/runs-pager";
import { HitsTable } from "@/components/search/hits-table";
import { ResultActions } from "@/components/search/result-actions";
import { SearchBox } from "@/components/search/search-box";
import { pagerLinks, type Query } from "@/components/shell/href";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { explainRefusal } from "@/lib/core/access";
import type { SearchAnswer } from "@/lib/core/search/views";
import { plural } from "@/lib/core/text";
import { search } from "@/lib/features/search/search";

export const metadata: Metadata = { title: "Search" };

const SECONDS = 3;

function Answer({
  answer: { items, nextCursor, contentSearched },
  query,
}: {
  answer: SearchAnswer;
  query: Query;
}): ReactNode {
  const links = pagerLinks("/search", query, nextCursor);
  const acted = items.filter((hit) => "use" in hit && hit.use === "acted").length;
  const goOn = links.nextHref && <ButtonLink href={links.nextHref}>Search older runs</ButtonLink>;
  return (
    <>
      {!contentSearched && (
        <Notice tone="warn" title="Content was not searched">
          Only ids and digests were. {explainRefusal("content.read")}
        </Notice>
      )}
      {goOn && (
        <Notice tone="warn" title="This is not the whole answer" actions={goOn}>
          {items.length < RUNS_PER_PAGE
            ? "Time ran out before the older runs were read."
            : "More runs match than one page holds."}{" "}
          Exporting, halting and adding to a case each read on to the end.
        </Notice>
      )}
      <Card>
        {items.length > 0 ? (
          <>
            <HitsTable hits={items} />
            <Pager {...links}>
              {plural(items.length, "run")}
              {(query.cursor || nextCursor) && " on this page"}
              {acted > 0 && `, of which ${acted} acted on it`}
            </Pager>
          </>
        ) : (
          <EmptyState
            icon={SearchX}
            title={nextCursor ? "Nothing so far" : query.cursor ? "No more runs match" : "No run matches"}
          >
            Ids must match in full. Content that has expired, was erased or was never stored can be found only by its
            digest.
          </EmptyState>
        )}
      </Card>
    </>
  );
}

export default projectPage("/search", async ({ ctx, actor, query }) => {
  const { project } = actor;
  const answer = query.q?.trim() && (await search(ctx, actor, { seconds: SECONDS, ...query, limit: RUNS_PER_PAGE }));
  const actions = answer && (
    <ResultActions project={project} list="/search" query={query} whyNot={whyNot(actor, "incidents.respond")} />
  );
  return (
    <>
      <PageHeader title="Search" actions={actions} />
      <SearchBox project={project} q={query.q} />
      {answer ? (
        <Answer answer={answer} query={query} />
      ) : (
        <Card>
          <EmptyState icon={Search} title="Who else saw it?">
            Find every run whose goal, messages, arguments or results hold some text, in any letter case. The access log
            records that you searched, but not your words.
          </EmptyState>
        </Card>
      )}
    </>
  );
});
