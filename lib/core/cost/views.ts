import { TERMINATIONS } from "@/lib/core/events/schema";
import type { Page } from "@/lib/core/run/views";
import type { PriceReport } from "./prices";

export const COST_GROUPS = ["tool", "agent", "termination", "task", "run", "day"] as const;

/** `open` is a live run that has not ended, and `not_recorded` an import that does not say why it ended. */
export const COST_TERMINATIONS = [...TERMINATIONS, "open", "not_recorded"] as const;

export type CostGroup = (typeof COST_GROUPS)[number];

export interface CostSums {
  /** Exact decimals, by currency. */
  amounts: Record<string, string>;
  reportedCalls: number;
  /** Priced from the table. */
  listedCalls: number;
  unpricedCalls: number;
  /** Denied, replayed, or known not to have run. */
  freeCalls: number;
}

export interface CostRow extends CostSums {
  /** The tool, agent, termination, task, run's ref or day. Empty for runs that name no agent. */
  key: string;
  runId?: string;
}

export interface CostReport extends Page<CostRow> {
  /** Of all that the filters match, and not just this page. */
  total: CostSums;
  /** The currency by which rows are ranked. */
  currency: string | null;
  /** Runs whose latest records are not counted yet. */
  waiting: number;
  /** Set where there were too many runs to rank. The total, and each row's own sums, are whole all the same. */
  partial?: true;
}

export const PARTIAL_RANKING = "There are too many runs to rank at once, so the order goes by the newest of them.";

export const describePriceReport = ({ added, corrected, unchanged }: PriceReport): string =>
  `${added} added, ${corrected} corrected, ${unchanged} unchanged.`;
