import clsx from "clsx";
import { ShieldX } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { FindingMark, useRowFindings } from "@/components/findings/row-findings";
import { Badge } from "@/components/ui/badge";
import { KeyHint } from "@/components/ui/key-hint";
import { ScrollArea } from "@/components/ui/scroll-area";
import type { FindingView } from "@/lib/core/findings/finding";
import { mainContent, type PlacedEntry } from "@/lib/core/timeline/entry";
import { ROW_HEIGHT, scrollHeight } from "@/lib/core/timeline/geometry";
import { type Row, rowAt, rowCount, rowOfEntry } from "@/lib/core/timeline/rows";
import { eventWords } from "./event-words";
import { Minimap } from "./minimap";
import { useRun } from "./run-context";
import { ABSENT_RECORD, ColumnHeads, EventLine, gapWords, openEndWords, StepLine } from "./timeline-rows";
import { useEntries, usePreviews } from "./use-entries";
import { useSelection } from "./use-selection";
import { useViewport } from "./use-viewport";

interface EntryLinkProps {
  entry: PlacedEntry;
  preview?: string;
  isSelected: boolean;
  breaks: string[];
  findings: FindingView[];
  onSelect: (entry: PlacedEntry) => void;
}

function EntryLink({ entry, preview, isSelected, breaks, findings, onSelect }: EntryLinkProps): ReactNode {
  const { run } = useRun();
  const mark = <FindingMark findings={findings} brief={entry.kind === "step"} />;
  function onClick(event: MouseEvent): void {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    onSelect(entry);
  }
  return (
    <a
      href={entry.kind === "step" ? `?step=${entry.step.step}` : `?entry=${entry.entry}`}
      aria-current={isSelected || undefined}
      onClick={onClick}
      className={clsx(
        "-outline-offset-2 flex h-full items-center",
        isSelected && "-outline-offset-1! outline outline-accent/60",
        breaks.length > 0 ? "bg-danger-soft" : isSelected ? "bg-accent-soft" : "hover:bg-subtle",
      )}
    >
      {entry.kind === "step" ? (
        <StepLine step={entry.step} preview={preview} mark={mark} />
      ) : (
        <EventLine {...eventWords(entry.record, run)} preview={preview} mark={mark} />
      )}
      {breaks.length > 0 && (
        <span className="flex pr-2">
          <Badge tone="danger" icon={ShieldX} title={breaks.join(" ")}>
            Broken here
          </Badge>
        </span>
      )}
    </a>
  );
}

/** The minimap and the rows in sight. `overlay` is drawn over the rows, with row 0 at the top of its box. */
export function Timeline({ overlay }: { overlay?: ReactNode }): ReactNode {
  const { run } = useRun();
  const selection = useSelection();
  const selected = selection.entry ?? null;
  const total = rowCount(run);
  const [scroller, range] = useViewport(total, selected === null ? null : rowOfEntry(run, selected));

  const rows = Array.from({ length: range.to - range.from }, (_, index) => rowAt(run, range.from + index));
  const numbers = rows.flatMap((row) => (row.kind === "entry" ? [row.entry] : []));
  const [first, last] = [numbers[0] ?? 0, numbers.at(-1) ?? -1];
  const entries = useEntries(first, last);
  const previews = usePreviews(first, last);
  const findings = useRowFindings();

  function lineOf(row: Row): ReactNode {
    if (row.kind === "gap") return <EventLine {...gapWords(row.gap)} />;
    if (row.kind === "open_end") return <EventLine {...openEndWords(run)} />;
    const entry = entries.at(row.entry);
    if (entry === null) return <EventLine {...ABSENT_RECORD} />;
    if (!entry) return <span className="mt-3 ml-17 block h-2 w-1/3 rounded bg-hover" />;
    const main = mainContent(entry);
    return (
      <EntryLink
        entry={entry}
        preview={main?.state === "available" ? previews[main.digest] : undefined}
        isSelected={row.entry === selected}
        breaks={entries.failuresOf(entry).map(({ message }) => message)}
        findings={findings.filter(({ position }) => position !== null && entry.positions.includes(position))}
        onSelect={selection.select}
      />
    );
  }

  const stepsSeen = rows.slice(range.firstSeen - range.from, range.lastSeen + 1 - range.from).flatMap((row) => {
    const entry = row.kind === "entry" ? entries.at(row.entry) : null;
    return entry?.kind === "step" ? [entry.step.step] : [];
  });
  return (
    <div className="@container flex min-h-0 min-w-0 flex-1 flex-col">
      <Minimap stepsSeen={range.lastSeen + 1 - range.firstSeen < total ? stepsSeen : []} />
      <ColumnHeads />
      <ScrollArea
        ref={scroller}
        aria-label="Timeline"
        className="min-h-0 flex-1 [overflow-anchor:none] [scrollbar-gutter:stable]"
      >
        <div className="relative overflow-clip" style={{ height: scrollHeight(total) }}>
          <ol className="absolute inset-x-0" style={{ top: range.top }}>
            {rows.map((row, index) => (
              <li
                key={row.kind === "entry" ? row.entry : row.kind === "gap" ? `gap ${row.gap.from}` : row.kind}
                aria-posinset={range.from + index + 1}
                aria-setsize={total}
                style={{ height: ROW_HEIGHT }}
                className="border-line/60 border-b"
              >
                {lineOf(row)}
              </li>
            ))}
          </ol>
          {overlay && (
            <div
              className="pointer-events-none absolute inset-x-0"
              style={{ top: range.top - range.from * ROW_HEIGHT }}
            >
              {overlay}
            </div>
          )}
        </div>
      </ScrollArea>
      <footer className="flex h-7 shrink-0 items-center gap-1 whitespace-nowrap border-t px-3 text-faint text-xs">
        {entries.error ? (
          <span role="alert" className="truncate text-danger">
            <button type="button" className="link" onClick={entries.retry}>
              Try again
            </button>{" "}
            These rows could not be loaded. {entries.error.message}
          </span>
        ) : (
          run.reconstructed && (
            <span className="truncate">* Not in the source: inferred, or guessed from the tool's name</span>
          )
        )}
        <span className="@max-lg:hidden ml-auto flex items-center gap-1 pl-3">
          <KeyHint>j</KeyHint> <KeyHint>k</KeyHint> move <KeyHint>Esc</KeyHint> close
        </span>
      </footer>
    </div>
  );
}
