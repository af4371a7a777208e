import type { Lane } from "./lane";

const PARCELS_PER_REQUEST = 1_000;
/** Under the 1 MB that a proxy often allows. A larger event goes alone. */
const CHARS_PER_REQUEST = 900_000;
/** More runs than this are spread over requests, so that this process, the server and its database work at once. */
const RUNS_WORTH_A_REQUEST = 16;

/** How many of each lane's parcels are in one request, by run id: the server answers once for each run. */
export type Batch = Map<string, { lane: Lane; count: number }>;

/** Fills one request from the waiting lanes, and marks those that it takes as busy. */
export function takeBatch(waiting: Set<Lane>, requestsLeft: number): { batch: Batch; events: string[] } {
  const batch: Batch = new Map();
  const events: string[] = [];
  let room = CHARS_PER_REQUEST;
  const mostRuns = Math.max(RUNS_WORTH_A_REQUEST, waiting.size / requestsLeft);

  for (const lane of waiting) {
    if (batch.size >= mostRuns) break;
    // A busy lane comes back when its request is over.
    if (lane.isBusy || lane.parcels.length === 0) waiting.delete(lane);
    else if (!batch.has(lane.runId)) {
      let count = 0;
      for (const { json, renew, suspect } of lane.parcels) {
        const size = suspect ? Number.POSITIVE_INFINITY : json.length;
        if (events.length > 0 && (size > room || events.length === PARCELS_PER_REQUEST)) break;
        events.push(renew?.() ?? json);
        room -= size;
        count++;
      }
      if (count === 0) break;
      lane.isBusy = true;
      waiting.delete(lane);
      batch.set(lane.runId, { lane, count });
    }
  }
  return { batch, events };
}
