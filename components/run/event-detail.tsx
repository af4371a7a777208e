import { GitCompare } from "lucide-react";
import type { ReactNode } from "react";
import { ContentText } from "@/components/content/content-text";
import { ContentViewer } from "@/components/content/content-viewer";
import { FindingNotices } from "@/components/findings/row-findings";
import { ButtonLink } from "@/components/ui/button";
import { Description } from "@/components/ui/description-list";
import { HostileText } from "@/components/ui/hostile-text";
import { visibleText } from "@/lib/core/text";
import { eventFacts } from "./event-facts";
import { eventWords, type ShownRecord } from "./event-words";
import { RecordFacts } from "./record-facts";
import { useRun } from "./run-context";
import { ShowMore } from "./show-more";
import { useView } from "./use-view";

function Fact({ term, children }: { term: string; children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-[8rem_minmax(0,1fr)] items-baseline gap-3 py-1">
      <dt className="wrap-anywhere text-faint">{visibleText(term)}</dt>
      <dd>{children}</dd>
    </div>
  );
}

export function EventDetail({ record }: { record: ShownRecord }): ReactNode {
  const view = useView();
  const { event } = record;
  const { detail } = eventWords(record, useRun().run);
  const { values = [], texts = [], contents = [] } = eventFacts(record);
  const facts = [
    ...values
      .filter(([, value]) => value !== undefined && value !== "")
      .map(([term, value]) => ({ term, shown: <HostileText text={String(value)} /> })),
    ...texts.flatMap(([term, text]) => (text ? [{ term, shown: <ContentText content={text} /> }] : [])),
  ].map((fact, place) => ({ ...fact, place }));
  return (
    <>
      <FindingNotices position={record.position} />
      {detail && <HostileText text={detail} className="text-muted" />}
      {event.type === "checkpoint" && (
        <ButtonLink size="sm" href={`?tab=intent&at=${record.position}`} className="self-start">
          <GitCompare /> Compare with the one before
        </ButtonLink>
      )}
      {facts.length > 0 && (
        <ShowMore items={facts}>
          {(shown) => (
            <dl>
              {shown.map((fact) => (
                <Fact key={fact.place} term={fact.term}>
                  {fact.shown}
                </Fact>
              ))}
            </dl>
          )}
        </ShowMore>
      )}
      {contents.map(
        ([label, content]) => content && <ContentViewer key={label} label={label} content={content} {...view} />,
      )}
      <RecordFacts {...record} at={"at" in event ? event.at : null}>
        <Description term="Sent by">
          <HostileText text={record.sender} mono />
        </Description>
      </RecordFacts>
    </>
  );
}
