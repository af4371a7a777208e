import { OUTCOME_WORDS } from "@/components/runs/outcome-badge";
import { projectHref, type Query } from "@/components/shell/href";
import { formatAmount } from "@/lib/core/cost/decimal";
import type { COST_TERMINATIONS } from "@/lib/core/cost/views";
import { DAY_MS } from "@/lib/core/retention";
import { UNSTATED } from "@/lib/core/usage/charge";

/** The Cost page as it is now, with some of its parameters changed. */
export const costHref = (query: Query, changes: Query): string =>
  projectHref(query.project as string, "/cost", { ...query, cursor: undefined, ...changes });

export const dayAfter = (day: string | Date, days = 1): string =>
  new Date(new Date(day).getTime() + days * DAY_MS).toISOString().slice(0, 10);

export const currencyName = (currency: string): string => (currency === UNSTATED ? "No stated currency" : currency);

export const money = (amount: string, currency: string): string =>
  currency === UNSTATED ? formatAmount(amount) : `${formatAmount(amount)} ${currency}`;

export function terminationName(termination: string): string {
  const known = termination as (typeof COST_TERMINATIONS)[number];
  return known === "open" ? "Not ended" : (OUTCOME_WORDS[known]?.label ?? termination);
}
