import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { signIn, withBrowser } from "@/bench/harness/browser";
import { fetchText } from "@/bench/harness/http";
import { countBack, send } from "@/bench/harness/ledger";
import { type Bench, milliseconds, type Section } from "@/bench/harness/section";
import type { Store } from "@/bench/harness/store";
import { skewedRequests } from "@/bench/scale/skewed-runs";
import { plural } from "@/lib/core/text";
import { expireAll } from "./sweep";

const WINDOW_MS = 4_000;
const PAUSE_MS = 50;
const STEPS_EXPORTED = 8_000;

type Probes = Record<string, () => Promise<unknown>>;

async function probesOf(store: Store): Promise<Probes> {
  const cookies = await withBrowser((browser) => signIn(browser, store));
  const headers = { cookie: cookies.map(({ name, value }) => `${name}=${value}`).join("; ") };
  // The page's own address names the project.
  const { url } = await fetch(`${store.url}/runs`, { headers });
  assert.equal(new URL(url).pathname, "/runs");
  let runs = 0;
  const started = (): object => ({ id: "start", type: "run.started", taskId: "probe", goal: { text: "Look it up" } });
  return {
    "a small ingest request": () => store.api.post("/events", { events: [{ runId: `probe-${++runs}`, ...started() }] }),
    "the Runs page": () => fetchText(url, { headers, redirect: "error" }),
  };
}

/** Makes each probe again and again, one request at a time, until the work is over. */
async function beside({ report }: Bench, name: string, probes: Probes, work: Promise<unknown>): Promise<void> {
  let isOver = false;
  async function repeat([what, probe]: [string, Probes[string]]): Promise<void> {
    const times: number[] = [];
    for (; !isOver; await sleep(PAUSE_MS)) times.push(await milliseconds(probe));
    report(`${name}: ${what}`, "ms", times);
  }
  const end = (): void => {
    isOver = true;
  };
  await Promise.all([work.finally(end), ...Object.entries(probes).map(repeat)]);
}

/** Text this short has no use for the index, so the search reads all content. */
async function searchSlowly({ api }: Store): Promise<void> {
  const endMs = performance.now() + WINDOW_MS;
  while (performance.now() < endMs) await api.get(`/search?q=0zq&seconds=${WINDOW_MS / 1000}`);
}

async function measure(bench: Bench, store: Store): Promise<void> {
  const { largest } = bench;
  await countBack(store, 0);
  await send(store, skewedRequests(0, largest), 1);
  let steps = 0;
  const oldest = (await countBack(store, largest)).reverse().filter((run) => {
    steps += run.steps;
    return steps <= STEPS_EXPORTED;
  });
  const probes = await probesOf(store);
  for (const probe of Object.values(probes)) await probe();
  const during = (what: string, work: Promise<unknown>): Promise<void> =>
    beside(bench, `${plural(largest, "step")}, ${what}`, probes, work);

  await during("alone", sleep(WINDOW_MS));
  await during("beside a search", searchSlowly(store));
  const output = ["--content", "--reason", "Benchmark", "--out", join(store.dataDir, "bundle.tar")];
  await during("beside an export", store.intentlog("export", ...oldest.map(({ ref }) => ref), ...output));
  await expireAll(store);
  // A sweep that outlasts the window ends with the server.
  const swept = store.api.post<{ pieces: number }>("/sweeps", {}).then(({ pieces }) => assert.ok(pieces > 0));
  await during("beside a sweep", Promise.race([swept, sleep(WINDOW_MS)]));
}

export const stalls: Section = {
  name: "stalls",
  run: (bench) => bench.withStore((store) => measure(bench, store), { dashboard: true }),
};
