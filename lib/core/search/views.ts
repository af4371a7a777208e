import type { Page, RunSummary } from "@/lib/core/run/views";

export const PIVOT_KINDS = ["digest", "tool", "rule", "version"] as const;

export type PivotKind = (typeof PIVOT_KINDS)[number];

/** Where and when one run had the thing that was asked for. */
export interface Sighting {
  /** The first step that has it, or null if only something else does, such as the goal. */
  step: number | null;
  position: number;
  firstSeen: string;
  lastSeen: string;
}

/** `acted`: the text is in the arguments of a write. `unknown`: time ran out before the end of the run. */
export type Use = "acted" | "read" | "unknown";

export interface TextSighting extends Sighting {
  /** The field of the record that holds the text, such as `args`, `result` or `goal`. */
  field: string;
  use: Use;
  /** The first write with the text in its arguments. */
  actedAtStep: number | null;
}

export type RunHit = Sighting &
  Pick<RunSummary, "ref" | "runId" | "taskId" | "agent" | "outcome" | "integrity" | "goalPreview">;

export type SearchHit = RunHit & ({ match: "id" | "digest" } | ({ match: "content" } & TextSighting));

export interface SearchAnswer extends Page<SearchHit> {
  /** Nothing is left to look at: there is no next page, and content was searched. */
  complete: boolean;
  contentSearched: boolean;
}

export interface PivotTotals {
  runs: number;
  firstSeen: string | null;
  lastSeen: string | null;
  /** Set where there were too many to count. The figures are then those of some of the runs. */
  partial?: true;
}

export interface ValueSpread {
  value: string;
  runs: number;
  acted: number;
  onlyRead: number;
  /** False if the counts are lower bounds. */
  complete: boolean;
}

/** How far what steered one run has reached. */
export interface Spread {
  bytes: PivotTotals & { digest: string };
  /** Empty unless `access` is `open` and the content is still kept. */
  values: ValueSpread[];
  access: "open" | "needs_reason" | "forbidden";
}

/** Origins give a long value cut short. Its start finds it as well. */
export const searchableStart = (value: string): string => value.replace(/…$/, "");
