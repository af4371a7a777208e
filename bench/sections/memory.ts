import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { countBack, send } from "@/bench/harness/ledger";
import type { Bench, Section } from "@/bench/harness/section";
import type { Store } from "@/bench/harness/store";
import { eventRequests } from "@/bench/harness/workload";
import type { Page, RunSummary } from "@/lib/core/run/views";
import { plural } from "@/lib/core/text";
import { chatLines } from "./import";
import { expireAll } from "./sweep";

const SETTLE_MS = 3_000;

/** Linux only. `VmRSS` is the memory held now, and `VmHWM` the most so far. */
function megabytesOf({ serverPid }: Store, field: "VmRSS" | "VmHWM"): number {
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${serverPid}/status`, "utf8"))?.[1]) / 1024;
}

async function measureServer({ report, largest }: Bench, store: Store): Promise<void> {
  report("The server: start on a new store", "ms", [store.startMs]);
  assert.ok((await fetch(`${store.url}/sign-in`)).ok);
  await sleep(SETTLE_MS);
  report("The server: idle, after one page", "MB", [megabytesOf(store, "VmRSS")]);
  await send(store, eventRequests(1, largest));
  await countBack(store, largest);
  report(`The server: at most, recording ${plural(largest, "step")}`, "MB", [megabytesOf(store, "VmHWM")]);
}

/** With no server running, each command does its work in its own process. */
async function measureCommands({ report }: Bench, store: Store, size: number): Promise<void> {
  const inStore = (name: string): string => join(store.dataDir, name);
  async function measure(command: string, ...args: string[]): Promise<void> {
    const { ms, megabytes } = await store.measured(command, ...args);
    report(`${plural(size, "step")}: ${command}`, "MB", [megabytes]);
    report(`${plural(size, "step")}: ${command}`, "s", [ms / 1000]);
  }

  await store.stop();
  await writeFile(inStore("runs.jsonl"), chatLines(1, size));
  await measure("import", inStore("runs.jsonl"));
  await measure("verify");
  const { items } = await store.intentlog<Page<RunSummary>>("runs", "--limit", "1000");
  await measure(
    "export",
    ...items.map(({ ref }) => ref),
    "--content",
    "--reason",
    "Benchmark",
    "--out",
    inStore("b.tar"),
  );
  await measure("backup", "--out", inStore("backup"));
  await measure("rebuild");
  await expireAll(store);
  await measure("sweep");
}

export const memory: Section = {
  name: "memory",
  async run(bench) {
    await bench.withStore((store) => measureServer(bench, store), { dashboard: true });
    for (const size of bench.sizes.slice(-2)) await bench.withStore((store) => measureCommands(bench, store, size));
  },
};
