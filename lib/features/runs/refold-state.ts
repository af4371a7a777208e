import type { Db } from "@/db/database";
import { isRecordOf, type RecordOf } from "@/lib/core/ledger/record";
import { applyRecord, initialState, type RunState } from "@/lib/core/run/state";
import { isUsableState } from "@/lib/core/run/usable-state";
import type { Chain } from "@/lib/features/ledger/chains";
import { streamRecords } from "@/lib/features/ledger/read-records";

/** Stands in for a summary that was altered past use. Nothing is stored, so verification still reports it. */
export async function refoldState(db: Db, chain: Chain, startedAt: Date): Promise<RunState> {
  const start = { event: { runId: chain.ref, taskId: "unknown" }, receivedAt: startedAt.toISOString() };
  const blank = initialState(start as RecordOf<"run.started">);
  let state = { ...blank };
  for await (const batch of streamRecords(db, chain)) {
    for (const record of batch) {
      try {
        if (isRecordOf(record, "run.started")) state = initialState(record);
        else applyRecord(state, record);
      } catch {
        // The record is damaged too.
      }
    }
  }
  return isUsableState(state) ? state : blank;
}
