import type { FindingView } from "@/lib/core/findings/finding";
import type { Excerpt } from "@/lib/core/origins/excerpt";
import type { RunSummary, StepView } from "@/lib/core/run/views";

export const CASE_STATUSES = ["open", "contained", "closed"] as const;

export type CaseStatus = (typeof CASE_STATUSES)[number];

export type ItemKind = "run" | "step" | "finding" | "note";

export interface CaseSummary {
  id: string;
  project: string;
  /** Null once it has been erased. */
  title: string | null;
  status: CaseStatus;
  owner: { id: string; name: string } | null;
  openedAt: string;
  openedBy: string;
  changedAt: string;
  runs: number;
  findings: number;
  hold: { id: string; reviewDate: string } | null;
}

export type CaseRun = Pick<
  RunSummary,
  "ref" | "runId" | "taskId" | "agent" | "outcome" | "integrity" | "steps" | "head"
>;

/** An argument's value, and the passage of a tool result from which the agent got it. */
export interface Quotation {
  path: string;
  value: string;
  sourceStep: number | null;
  sourceTool: string | null;
  excerpt: Excerpt;
}

/** Read from live content each time. `not_read` means that this view did not ask, or has quoted its fill. */
export type Quoted = Quotation[] | "gone" | "needs_reason" | "forbidden" | "not_read" | "out_of_time";

export type EntryDetail =
  | { kind: "run" }
  | { kind: "halt"; by: string }
  | { kind: "step"; call: Pick<StepView, "tool" | "effect" | "policy" | "outcome">; quoted: Quoted }
  | { kind: "finding"; finding: FindingView; quoted: Quoted }
  | { kind: "note"; by: string; text: string | null; withheld: boolean }
  /** What the item pointed at has been erased or has expired. */
  | { kind: "removed"; was: ItemKind };

export type CaseEntry = EntryDetail & {
  /** The item's id. A halt has none: it is on the timeline because its run is. */
  item: number | null;
  /** When it happened, by the server's clock. */
  at: string;
  ref: string | null;
  step: number | null;
};

export interface CaseView extends CaseSummary {
  runList: CaseRun[];
  timeline: CaseEntry[];
}
