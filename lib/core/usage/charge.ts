import { cost } from "@/lib/core/events/fields";
import { isRecordOf, type LedgerRecord } from "@/lib/core/ledger/record";
import { standingResult } from "@/lib/core/run/result";
import type { CallRecord } from "@/lib/core/run/step";

/** Stands for the currency of an amount that was reported without one. */
export const UNSTATED = "unstated";

/** A step costs nothing, costs what its executor reported, or is left to the price table. */
export type Charge = "free" | "listed" | { amount: string; currency: string };

function reportedBy(record: LedgerRecord | undefined): Charge | undefined {
  if (!record || !isRecordOf(record, "step.result") || record.event.cost === undefined) return undefined;
  // A record that was tampered with must not stop the count of all others.
  const { data } = cost.safeParse(record.event.cost);
  if (data === undefined) return undefined;
  const { amount, currency } = typeof data === "object" ? data : { amount: data, currency: UNSTATED };
  return { amount: String(amount), currency };
}

/** `later` holds the records that follow from the call, in order. */
export function chargeOf({ event, server }: CallRecord, later: readonly LedgerRecord[]): Charge {
  const wasHeldBack = server?.action === "replay" || server?.action === "in_doubt";
  if (event.type === "step.denied") return "free";
  const dispatched = later.findLastIndex((record) => isRecordOf(record, "step.dispatched"));
  if (wasHeldBack && dispatched < 0) return "free";

  // What was said before the step was dispatched again is about an earlier try.
  const result = standingResult(later.slice(dispatched + 1));
  // A settlement carries no cost, so an earlier report still counts.
  const reported = reportedBy(result) ?? later.map(reportedBy).findLast(Boolean);
  if (reported) return reported;
  // In a transcript, a call with no result never ran. A recorded one may have.
  const neverRan = result ? result.event.status === "not_happened" : server?.source !== undefined;
  return neverRan ? "free" : "listed";
}
