import type { Bench } from "@/bench/harness/section";
import { plural } from "@/lib/core/text";
import type { Peer, RunningPeer } from "./peer";
import { findProgram, withPeer } from "./with-peer";

/** Samples, by size in steps. */
export type BySize = Map<number, number[]>;

/** A peer's figures do not depend on intentlog's database, so each is taken once in a run of the benchmark. */
const measured = new Map<string, BySize>();

interface Task {
  section: string;
  peer: Peer;
  sizes: number[];
  /** Past this, it would hold up the benchmark. */
  mostSteps: number;
}

/** Measures a peer at each size that it can take, and reports what is not measured, with the reason. */
export async function measurePeer(
  { skip }: Bench,
  { section, peer, sizes, mostSteps }: Task,
  measure: (running: RunningPeer, size: number, index: number) => Promise<number[]>,
): Promise<BySize> {
  const within = sizes.filter((size) => size <= mostSteps);
  if (!findProgram(peer)) {
    skip(peer.name, `${peer.program} is not on PATH, and ${peer.setting} is not set`);
    return new Map();
  }
  if (within.length < sizes.length) skip(`${peer.name}, over ${plural(mostSteps, "step")}`, "it would take too long");
  const key = `${section}/${peer.name}`;
  const found: BySize = measured.get(key) ?? new Map();
  if (!measured.has(key) && within.length > 0) {
    await withPeer(peer, async (running) => {
      for (const [index, size] of within.entries()) found.set(size, await measure(running, size, index));
    });
  }
  measured.set(key, found);
  return found;
}
