import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { countBack, send } from "@/bench/harness/ledger";
import { jaeger } from "@/bench/harness/peers/jaeger";
import { measurePeer } from "@/bench/harness/peers/measure-peer";
import { mlflow } from "@/bench/harness/peers/mlflow";
import type { Peer, RunningPeer } from "@/bench/harness/peers/peer";
import { reportRatio } from "@/bench/harness/ratio";
import type { Bench, Section } from "@/bench/harness/section";
import { spanRequests } from "@/bench/harness/spans";
import { askPostgres, type Store } from "@/bench/harness/store";
import { eventRequests } from "@/bench/harness/workload";
import { plural } from "@/lib/core/text";

const QUIET_MS = 10_000;
const PEER_STEPS = 10_000;

/** Jaeger reserves large files and writes little of them, so only what is written counts. */
function bytesUnder(folder: string): number {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).reduce((sum, name) => {
    const { size = 0, blocks = 0 } = statSync(join(folder, name), { throwIfNoEntry: false }) ?? {};
    return sum + Math.min(size, blocks * 512);
  }, 0);
}

/** The same files on both databases: `pg_database_size` also adds up what is under `base`. */
async function databaseBytes({ databaseUrl, dataDir }: Store): Promise<number> {
  if (databaseUrl) return Number(await askPostgres(databaseUrl, "select pg_database_size(current_database())"));
  return bytesUnder(join(dataDir, "database/base"));
}

/** Background jobs go on writing what they derive after the last acknowledgement. */
async function settledBytes(store: Store): Promise<number> {
  const before = await databaseBytes(store);
  await sleep(QUIET_MS);
  return (await databaseBytes(store)) === before ? before : settledBytes(store);
}

function ownBytes({ withStore }: Bench, size: number): Promise<number> {
  return withStore(async (store) => {
    const empty = await databaseBytes(store);
    await send(store, eventRequests(1, size));
    await countBack(store, size);
    return (await settledBytes(store)) - empty;
  });
}

/** Once it has stopped, and so has folded its write-ahead log into its store. */
async function peerBytes(running: RunningPeer, peer: Peer, size: number): Promise<number> {
  const empty = bytesUnder(running.folder);
  const work = spanRequests(peer.encode, 1, size);
  await running.send(work);
  await running.countBack(work);
  await running.stop();
  return bytesUnder(running.folder) - empty;
}

export const disk: Section = {
  name: "disk",
  async run(bench) {
    const { largest, report } = bench;
    const size = Math.min(largest, PEER_STEPS);
    const steps = plural(size, "step");
    const ours = [(await ownBytes(bench, size)) / size];
    report(steps, "B a step", ours);
    for (const peer of [jaeger, mlflow]) {
      const task = { section: disk.name, peer, sizes: [size], mostSteps: size };
      const found = await measurePeer(bench, task, async (running) => [(await peerBytes(running, peer, size)) / size]);
      const theirs = found.get(size);
      if (!theirs) continue;
      report(`${steps}, ${peer.name}`, "B a step", theirs);
      reportRatio(bench, `${steps}, intentlog over ${peer.name}`, ours, theirs, { atMost: 1 });
    }
    if (largest > size) report(plural(largest, "step"), "B a step", [(await ownBytes(bench, largest)) / largest]);
  },
};
