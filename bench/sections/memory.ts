import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { countBack, send } from "@/bench/harness/ledger";
import { type Bench, reportCommand, type Section } from "@/bench/harness/section";
import type { Store } from "@/bench/harness/store";
import { eventRequests, runLengths } from "@/bench/harness/workload";
import { LONGEST_RUN } from "@/bench/scale/skewed-runs";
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

const WITH_CONTENT = ["--content", "--reason", "Benchmark", "--out"];

/** With no server running, each command does its work in its own process. */
const commandsOn =
  (bench: Bench, store: Store, name: string) =>
  (command: string, ...args: string[]): Promise<unknown> =>
    reportCommand(bench, `${name}: ${command}`, store.measured(command, ...args));

async function measureCommands(bench: Bench, store: Store, size: number): Promise<void> {
  const inStore = (name: string): string => join(store.dataDir, name);
  const name = plural(size, "step");
  const measure = commandsOn(bench, store, name);
  await store.stop();
  await writeFile(inStore("runs.jsonl"), chatLines(1, size));
  await measure("import", inStore("runs.jsonl"));
  await measure("verify");
  const { items } = await store.intentlog<Page<RunSummary>>("runs", "--limit", "1000");
  await measure("export", ...items.map(({ ref }) => ref), ...WITH_CONTENT, inStore("bundle.tar"));
  await measure("backup", "--out", inStore("backup"));
  const restored = await reportCommand(bench, `${name}: restore`, store.restore<{ runs: number }>(inStore("backup")));
  assert.equal(restored.runs, runLengths(size).length);
  await measure("rebuild");
  await expireAll(store);
  await measure("sweep");
}

async function measureLongRun(bench: Bench, store: Store, steps: number): Promise<void> {
  await send(store, eventRequests(1, steps, steps), 1);
  const [run] = await countBack(store, steps);
  await store.stop();
  const measure = commandsOn(bench, store, `One run of ${plural(steps, "step")}`);
  await measure("export", run?.ref as string, ...WITH_CONTENT, join(store.dataDir, "bundle.tar"));
  await measure("rebuild");
}

export const memory: Section = {
  name: "memory",
  async run(bench) {
    await bench.withStore((store) => measureServer(bench, store), { dashboard: true });
    for (const size of bench.sizes.slice(-2)) await bench.withStore((store) => measureCommands(bench, store, size));
    await bench.withStore((store) => measureLongRun(bench, store, Math.min(bench.largest, LONGEST_RUN)));
  },
};
