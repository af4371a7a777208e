import type { ContentView } from "@/lib/core/content/ref";
import type { IntegrityFailure, TimelineEntry } from "@/lib/core/run/views";

/** A timeline entry with the positions of the records that it stands for: its own first, then a step's results. */
export type PlacedEntry = TimelineEntry & { positions: number[] };

/** How many entries the page asks for at a time. */
export const WINDOW = 64;

export const windowOf = (entry: number): number => Math.floor(entry / WINDOW);

/** The windows that hold the entries `from` to `to`, both included. */
export const windowsOver = (from: number, to: number): number[] =>
  to < from ? [] : Array.from({ length: windowOf(to) - windowOf(from) + 1 }, (_, index) => windowOf(from) + index);

/** The content that says most about an entry. */
export function mainContent(entry: TimelineEntry): ContentView | undefined {
  if (entry.kind === "step") return entry.step.args;
  const { event } = entry.record;
  if ("content" in event) return event.content;
  if ("text" in event) return event.text;
  if ("note" in event) return event.note;
  if (event.type === "replan" || event.type === "import.completed") return event.reason;
  if (event.type === "run.described") return event.goal;
  return event.type === "run.started" || event.type === "goal.amended" ? event.goal : undefined;
}

const ABSENCES = ["record_missing", "tail_cut"];

/**
 * The failures to mark on an entry: those in its own records, and records that are absent just after it.
 * `nextPosition` is where the following entry starts.
 */
export function failuresAt(
  { positions }: PlacedEntry,
  nextPosition: number,
  failures: readonly IntegrityFailure[],
): IntegrityFailure[] {
  const [own = 0] = positions;
  return failures.filter(
    ({ code, position }) =>
      position !== null &&
      (positions.includes(position) || (ABSENCES.includes(code) && own < position && position < nextPosition)),
  );
}
