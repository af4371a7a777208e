import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { HostileText } from "@/components/ui/hostile-text";
import type { ConstraintStanding } from "@/lib/core/resume/constraints";
import type { HandoverSheet } from "@/lib/core/resume/sheet";
import { SheetDiff, SheetText } from "./sheet-text";

export function GoalSection({ sheet: { goal, texts } }: { sheet: HandoverSheet }): ReactNode {
  const { launched, committed, proposed } = goal;
  return (
    <Section title="Goal">
      <DescriptionList>
        <Description term="As launched">
          <SheetText of={launched} texts={texts} />
        </Description>
        <Description term="As committed">
          {committed?.digest === launched?.digest ? (
            <span className="text-faint">The same</span>
          ) : (
            <SheetDiff before={launched} after={committed} texts={texts} />
          )}
        </Description>
        {proposed && (
          <Description term="If approved">
            <SheetDiff before={committed} after={proposed} texts={texts} />
          </Description>
        )}
      </DescriptionList>
    </Section>
  );
}

const STANDINGS: Record<ConstraintStanding["standing"], [label: string, tone: Tone]> = {
  confirmed: ["Unchanged", "ok"],
  changed: ["Changed", "warn"],
  added: ["New", "warn"],
  withdrawn: ["Withdrawn", "danger"],
  unchecked: ["Unchecked", "warn"],
};

export function ConstraintSection({ sheet: { constraints, texts } }: { sheet: HandoverSheet }): ReactNode {
  return (
    <Section title="Constraints" flush>
      {constraints.length === 0 && <p className="px-4 py-3 text-faint">It accepted none.</p>}
      <ul className="divide-y">
        {constraints.map(({ id, source, standing, accepted, proposed, isDropped }) => (
          <li key={`${source}\n${id}`} className="px-4 py-2.5">
            <div className="mb-0.5 flex flex-wrap items-center gap-x-2 gap-y-1">
              <Badge tone={STANDINGS[standing][1]}>{STANDINGS[standing][0]}</Badge>
              {isDropped && <Badge tone="danger">Left out of its last checkpoint</Badge>}
              <HostileText mono text={id} className="font-medium" />
              <span className="text-faint text-xs">
                from <HostileText text={source} />
                {accepted &&
                  `, accepted at ${accepted.acceptedAtStep ? `step ${accepted.acceptedAtStep}` : "the start"}`}
                {proposed && `, as ${proposed.from === "source" ? "its source" : "the runtime"} now has it`}
              </span>
            </div>
            {proposed ? (
              <SheetDiff before={accepted?.text ?? null} after={proposed.text} texts={texts} />
            ) : (
              <SheetText of={accepted?.text ?? null} texts={texts} />
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
