import assert from "node:assert/strict";
import { countBack, send } from "@/bench/harness/ledger";
import { type Bench, milliseconds, perSecond, type Section } from "@/bench/harness/section";
import type { Store } from "@/bench/harness/store";
import { eventRequests, STEPS_A_REQUEST } from "@/bench/harness/workload";
import { atEachSize } from "@/bench/scale/grow";
import { plural } from "@/lib/core/text";

/** More than two clients can send during one call of the sweep. */
const REQUESTS_BESIDE = 400;

interface Call {
  pieces: number;
  nextCursor: string | null;
  ms: number;
}

/** Ends all of the store's content. The longer window that follows brings none back, and lets new content in. */
export async function expireAll({ intentlog }: Store): Promise<void> {
  const reason = ["--rationale", "Benchmark", "--confirm", "shorten"];
  for (const days of ["0", "30"]) await intentlog("retention", "set", "--content-days", days, ...reason);
}

/** One call sweeps for 15 seconds at most. */
async function sweepFrom({ api }: Store, cursor: string | undefined, dryRun = false): Promise<Call> {
  const startMs = performance.now();
  const swept = await api.post<Omit<Call, "ms">>("/sweeps", { cursor, dryRun });
  return { ...swept, ms: performance.now() - startMs };
}

async function sweepRest(store: Store, from: string | null | undefined, dryRun = false): Promise<Call[]> {
  if (from === null) return [];
  const call = await sweepFrom(store, from, dryRun);
  return [call, ...(await sweepRest(store, call.nextCursor, dryRun))];
}

async function measure({ report }: Bench, store: Store, size: number): Promise<void> {
  const requests = eventRequests(2, Math.min(Math.ceil(size / STEPS_A_REQUEST), REQUESTS_BESIDE) * STEPS_A_REQUEST);
  await expireAll(store);

  let [isSweeping, sent] = [true, 0];
  function* whileSweeping(): Generator<Buffer> {
    while (isSweeping && sent < requests.length) yield requests[sent++] as Buffer;
  }
  const [beside, ingestMs] = await Promise.all([
    sweepFrom(store, undefined).finally(() => {
      isSweeping = false;
    }),
    milliseconds(() => send(store, whileSweeping())),
  ]);
  const alone = await sweepRest(store, beside.nextCursor);
  await countBack(store, size + sent * STEPS_A_REQUEST);
  assert.ok((await sweepRest(store, undefined, true)).every(({ pieces }) => pieces === 0));

  const name = plural(size, "step");
  const rate = ({ pieces, ms }: Call): number => (pieces * 1000) / ms;
  report(`${name}: sweep beside ingest`, "pieces/s", [rate(beside)]);
  report(`${name}: ingest beside the sweep`, "steps/s", perSecond(sent * STEPS_A_REQUEST, [ingestMs]));
  if (alone.length > 0) report(`${name}: sweep alone`, "pieces/s", alone.map(rate));
  report(`${name}: the whole sweep`, "s", [[beside, ...alone].reduce((sum, { ms }) => sum + ms / 1000, 0)]);
}

export const sweep: Section = {
  name: "sweep",
  run: (bench) => atEachSize({ ...bench, sizes: [bench.largest] }, (store, size) => measure(bench, store, size)),
};
