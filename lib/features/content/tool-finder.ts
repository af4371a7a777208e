import type { Db } from "@/db/database";
import type { LedgerRecord } from "@/lib/core/ledger/record";
import { recordsOfSteps } from "@/lib/features/ledger/read-records";

/** Null for a field that is no tool's, and undefined where the call's record is lost. */
export type ToolFinder = (record: LedgerRecord, field: string) => string | null | undefined;

const toolsByStep = (records: readonly LedgerRecord[]): [number, string][] =>
  records.flatMap(({ event }) => ("tool" in event ? [[event.step, event.tool]] : []));

/** Gives a function that names the tool whose arguments or result a field of one of these records is. */
export async function toolFinder(db: Db, chain: number, records: readonly LedgerRecord[]): Promise<ToolFinder> {
  const tools = new Map(toolsByStep(records));
  const unnamed = records.flatMap(({ event }) => ("status" in event && !tools.has(event.step) ? [event.step] : []));
  if (unnamed.length > 0) {
    for (const [step, tool] of toolsByStep(await recordsOfSteps(db, chain, unnamed))) tools.set(step, tool);
  }
  return ({ event }, field) =>
    (field === "args" || field === "result") && "step" in event ? tools.get(event.step) : null;
}
