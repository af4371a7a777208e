import type { Browser } from "@playwright/test";
import { signIn, withBrowser } from "@/bench/harness/browser";
import { countBack, send } from "@/bench/harness/ledger";
import { jaeger } from "@/bench/harness/peers/jaeger";
import { type BySize, measurePeer } from "@/bench/harness/peers/measure-peer";
import { mlflow } from "@/bench/harness/peers/mlflow";
import type { Peer } from "@/bench/harness/peers/peer";
import { reportRatio } from "@/bench/harness/ratio";
import type { Bench, Section } from "@/bench/harness/section";
import { STEP_SPAN, spanRequests } from "@/bench/harness/spans";
import { type Destination, type Visit, visit } from "@/bench/harness/visit";
import { eventRequests } from "@/bench/harness/workload";
import { catchUp } from "@/bench/scale/grow";
import { plural } from "@/lib/core/text";

const OWN_STEP = '//*[@aria-label="Timeline"]//a[@href="?step=1"]';
const PEER_STEP = `//*[starts-with(text(), "${STEP_SPAN}")]`;

async function timesOf({ sample }: Bench, browser: Browser, page: Destination): Promise<number[]> {
  return (await sample(() => visit(browser, page))).map(({ ms }) => ms);
}

function peerTimes(bench: Bench, browser: Browser, peer: Peer, mostSteps: number): Promise<BySize> {
  const task = { section: runPage.name, peer, sizes: bench.sizes, mostSteps };
  return measurePeer(bench, task, async (running, size, index) => {
    const work = spanRequests(peer.encode, 1 + index, size, size);
    await running.send(work);
    await running.countBack(work);
    const [traceId = ""] = work.spanCounts.keys();
    const page = { url: running.pageOf(traceId), step: PEER_STEP };
    if (index === 0) await visit(browser, page);
    return timesOf(bench, browser, page);
  });
}

function ownTimes(bench: Bench, browser: Browser): Promise<{ times: BySize; whileBusy: BySize; scripts?: Visit }> {
  return bench.withStore(
    async (store) => {
      const cookies = await signIn(browser, store);
      const times: BySize = new Map();
      const whileBusy: BySize = new Map();
      let scripts: Visit | undefined;
      let stored = 0;
      for (const [index, size] of bench.sizes.entries()) {
        await send(store, eventRequests(1 + index, size, size), 1);
        stored += size;
        const page = { url: `${store.url}/runs/${(await countBack(store, stored))[0]?.ref}`, step: OWN_STEP, cookies };
        // This visit is not timed, because a server loads a page's code on its first request.
        scripts ??= await visit(browser, page, true);
        whileBusy.set(size, await timesOf(bench, browser, page));
        await catchUp(store);
        times.set(size, await timesOf(bench, browser, page));
      }
      return { times, whileBusy, scripts };
    },
    { dashboard: true },
  );
}

export const runPage: Section = {
  name: "run-page",
  run: (bench) =>
    withBrowser(async (browser) => {
      const peers = [
        { name: jaeger.name, times: await peerTimes(bench, browser, jaeger, 10_000), goal: { atMost: 0.5 } },
        { name: mlflow.name, times: await peerTimes(bench, browser, mlflow, 1_000) },
      ];
      const { times, whileBusy, scripts } = await ownTimes(bench, browser);
      for (const [size, ours] of times) {
        const steps = plural(size, "step");
        bench.report(`${steps}, until steps show`, "ms", ours);
        bench.report(`${steps}, just recorded and still being checked`, "ms", whileBusy.get(size) ?? []);
        for (const { name, times, goal } of peers) {
          const theirs = times.get(size);
          if (!theirs) continue;
          bench.report(`${steps}, ${name}`, "ms", theirs);
          reportRatio(bench, `${steps}, intentlog over ${name}`, ours, theirs, goal);
        }
      }
      const [short, long] = [times.get(100), times.get(100_000)];
      if (short && long) reportRatio(bench, "100,000 steps over 100", long, short, { atMost: 1.5 });
      if (!scripts) return;
      bench.report("JavaScript, as sent (goal: at most 300 kB)", "kB", [scripts.sentBytes / 1000]);
      bench.report("JavaScript, unpacked", "kB", [scripts.unpackedBytes / 1000]);
    }),
};
