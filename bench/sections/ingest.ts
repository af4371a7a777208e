import { countBack, send, sendSpans } from "@/bench/harness/ledger";
import { jaeger } from "@/bench/harness/peers/jaeger";
import { type BySize, measurePeer } from "@/bench/harness/peers/measure-peer";
import { mlflow } from "@/bench/harness/peers/mlflow";
import type { Peer } from "@/bench/harness/peers/peer";
import { reportRatio } from "@/bench/harness/ratio";
import { type Bench, milliseconds, perSecond, type Section } from "@/bench/harness/section";
import { asOtlp, spanRequests } from "@/bench/harness/spans";
import { eventRequests } from "@/bench/harness/workload";
import { plural } from "@/lib/core/text";

const WARM_UP_STEPS = 1_000;
const PEER_STEPS = 10_000;

const DOORS = [
  { name: "native", requests: eventRequests, send },
  { name: "OTLP", requests: (seed: number, size: number) => spanRequests(asOtlp, seed, size).bodies, send: sendSpans },
];

/** Seed 1 is the warm-up's. */
const seedOf = (sizeIndex: number, repeat: number): number => 2 + sizeIndex + 100 * repeat;

function ownTimes(bench: Bench, door: (typeof DOORS)[number], size: number, index: number): Promise<number[]> {
  return bench.withStore(async (store) => {
    await door.send(store, door.requests(1, WARM_UP_STEPS));
    return bench.sample(async (repeat) => {
      const requests = door.requests(seedOf(index, repeat), size);
      const ms = await milliseconds(() => door.send(store, requests));
      await countBack(store, WARM_UP_STEPS + size * (repeat + 1));
      return ms;
    });
  });
}

function peerTimes(bench: Bench, peer: Peer): Promise<BySize> {
  const task = { section: ingest.name, peer, sizes: bench.sizes, mostSteps: PEER_STEPS };
  return measurePeer(bench, task, async (running, size, index) => {
    if (index === 0) await running.send(spanRequests(peer.encode, 1, WARM_UP_STEPS));
    return bench.sample(async (repeat) => {
      const work = spanRequests(peer.encode, seedOf(index, repeat), size);
      const ms = await milliseconds(() => running.send(work));
      await running.countBack(work);
      return ms;
    });
  });
}

export const ingest: Section = {
  name: "ingest",
  async run(bench) {
    const peers = [
      { name: mlflow.name, times: await peerTimes(bench, mlflow), goal: { atLeast: bench.isEmbedded ? 2 : 4 } },
      { name: `${jaeger.name}, not durable`, times: await peerTimes(bench, jaeger) },
    ];
    for (const [index, size] of bench.sizes.entries()) {
      const steps = plural(size, "step");
      const others = peers.flatMap(({ times, ...peer }) => {
        const ms = times.get(size);
        return ms ? [{ ...peer, rates: perSecond(size, ms) }] : [];
      });
      for (const { name, rates } of others) bench.report(`${steps}, ${name}`, "steps/s", rates);
      for (const door of DOORS) {
        const ours = perSecond(size, await ownTimes(bench, door, size, index));
        bench.report(`${steps}, ${door.name}`, "steps/s", ours);
        for (const { name, rates, goal } of others) {
          reportRatio(bench, `${steps}, ${door.name} over ${name}`, ours, rates, goal);
        }
      }
    }
  },
};
