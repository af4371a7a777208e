import { setImmediate as yieldToRequests } from "node:timers/promises";
import { type SQL, sql } from "drizzle-orm";
import type { Coverage } from "@/lib/core/governance/inventory";
import { partsOf } from "@/lib/core/parts";

const RECORDS_AT_ONCE = 20_000;
const DIGEST_STARTS = 2 ** 32;

export interface SizedRun {
  id: number;
  records: number;
}

/** As much content as one query should visit: that of some short runs, or a slice of a long run's. */
export interface Portion<Run extends SizedRun> {
  runs: Run[];
  slice: number;
  /** True of those runs' rows of `contents` that are in the slice. */
  inSlice: SQL;
}

/** Digests are spread evenly, so equal ranges of them hold equal shares of a run. */
function inSlice(slice: number, slices: number): SQL {
  const start = (index: number): SQL =>
    sql`substring(int8send(${Math.floor((index * DIGEST_STARTS) / slices)}::bigint) from 5)`;
  const below = slice + 1 < slices ? sql`contents.digest < ${start(slice + 1)}` : sql`true`;
  return slice === 0 ? below : sql`contents.digest >= ${start(slice)} and ${below}`;
}

/** Gives `visit` the content of these runs in order, until none is left or the time is up. It visits at least once. */
export async function visitWithin<Run extends SizedRun>(
  batches: Iterable<Run[]> | AsyncIterable<Run[]>,
  seconds: number,
  visit: (portion: Portion<Run>) => Promise<void>,
): Promise<Omit<Coverage, "allRuns">> {
  const deadlineMs = performance.now() + seconds * 1_000;
  let countedRuns = 0;
  for await (const batch of batches) {
    for (const runs of partsOf(batch, RECORDS_AT_ONCE, ({ records }) => records)) {
      const slices = Math.max(1, Math.ceil((runs[0] as Run).records / RECORDS_AT_ONCE));
      for (let slice = 0; slice < slices; slice++) {
        if (countedRuns + slice > 0 && performance.now() > deadlineMs) return { complete: false, countedRuns };
        await visit({ runs, slice, inSlice: inSlice(slice, slices) });
        await yieldToRequests();
      }
      countedRuns += runs.length;
    }
  }
  return { complete: true, countedRuns };
}
