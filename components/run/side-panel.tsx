import { ChevronDown, ChevronUp, ShieldX, X } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { WordingBadge } from "@/components/runs/outcome-badge";
import { isShortcut } from "@/components/shell/shortcuts";
import { Button } from "@/components/ui/button";
import { HostileText } from "@/components/ui/hostile-text";
import { Notice } from "@/components/ui/notice";
import { ScrollArea } from "@/components/ui/scroll-area";
import type { PlacedEntry } from "@/lib/core/timeline/entry";
import { DamageBoundary } from "./damage-boundary";
import { EventDetail } from "./event-detail";
import { eventWords } from "./event-words";
import { useRun } from "./run-context";
import { StepDetail } from "./step-detail";
import { STEP_OUTCOMES } from "./step-words";
import { useEntries } from "./use-entries";
import { useSelection } from "./use-selection";

function Title({ entry }: { entry: PlacedEntry }): ReactNode {
  const { run } = useRun();
  if (entry.kind === "event") return <HostileText text={eventWords(entry.record, run).title} layout="line" />;
  const { step, tool, outcome } = entry.step;
  return (
    <>
      <span className="shrink-0 text-muted tabular-nums">Step {step}</span>{" "}
      <HostileText text={tool} layout="line" mono /> <WordingBadge {...STEP_OUTCOMES[outcome]} />
    </>
  );
}

/** The selected step or event. It also owns `j`, `k` and Escape, which work while it is closed. */
export function SidePanel(): ReactNode {
  const { run } = useRun();
  const { step, entry: selected, select, error: lookUpError } = useSelection();
  const at = selected ?? -1;
  const last = run.entries - 1;
  const entries = useEntries(Math.max(at - 1, 0), Math.min(at + 1, last));

  function move(by: 1 | -1): void {
    const next = Math.max(0, Math.min(at + by, last));
    if (selected !== undefined) select(entries.at(next) ?? next);
  }
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (!isShortcut(event) || !["j", "k", "Escape"].includes(event.key)) return;
    if (event.key === "Escape") return document.querySelector(":popover-open") ? undefined : select(null);
    event.preventDefault();
    move(event.key === "j" ? 1 : -1);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    // Capturing comes before the shell's own use of these keys.
    window.addEventListener("keydown", listener, true);
    return () => window.removeEventListener("keydown", listener, true);
  }, []);

  if (selected === null) return null;
  const entry = entries.at(at);
  const error = lookUpError ?? entries.error;
  const failures = entry ? entries.failuresOf(entry) : [];
  const isOther = entry && step !== null && (entry.kind !== "step" || entry.step.step !== step);
  return (
    <aside
      aria-label="Selected row"
      className="flex min-h-0 flex-col border-l bg-surface max-md:absolute max-md:inset-0 md:w-[40%] md:max-w-160"
    >
      <header className="flex h-11 shrink-0 items-center border-b pr-2 pl-4">
        <h2 className="mr-2 flex min-w-0 flex-1 items-center gap-2 font-semibold text-base">
          {entry ? (
            <Title entry={entry} />
          ) : entry === null && selected !== undefined ? (
            "The record for this row is gone"
          ) : (
            "Loading…"
          )}
        </h2>
        <Button
          variant="ghost"
          size="icon"
          aria-label="Previous"
          title="Previous (k)"
          disabled={at <= 0}
          onClick={() => move(-1)}
        >
          <ChevronUp />
        </Button>
        <Button
          variant="ghost"
          size="icon"
          aria-label="Next"
          title="Next (j)"
          disabled={at >= last}
          onClick={() => move(1)}
        >
          <ChevronDown />
        </Button>
        <Button variant="ghost" size="icon" aria-label="Close" title="Close (Esc)" onClick={() => select(null)}>
          <X />
        </Button>
      </header>
      <ScrollArea key={at} aria-label="Details" className="min-h-0 flex-1">
        <div className="flex flex-col gap-4 p-4">
          {error && !entry && <Notice tone="danger">This row could not be loaded. {error.message}</Notice>}
          {isOther && (
            <Notice tone="warn">The ledger holds no step {step} of this run. This is the nearest row.</Notice>
          )}
          {failures.map(({ code, message }) => (
            <Notice key={code + message} tone="danger" icon={ShieldX}>
              <HostileText text={message} />
            </Notice>
          ))}
          <DamageBoundary>
            {entry?.kind === "step" && <StepDetail step={entry.step} />}
            {entry?.kind === "event" && <EventDetail record={entry.record} />}
          </DamageBoundary>
        </div>
      </ScrollArea>
    </aside>
  );
}
