import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { countBack, send } from "@/bench/harness/ledger";
import { type Bench, milliseconds, type Section } from "@/bench/harness/section";
import type { Store } from "@/bench/harness/store";
import { eventRequests, STEPS_A_RUN } from "@/bench/harness/workload";
import { canonicalJson } from "@/lib/core/json/canonical";
import { LIMITS } from "@/lib/core/limits";
import { plural } from "@/lib/core/text";
import { sha256 } from "@/lib/server/crypto";

const PEER_RECORDS = 100_000;
const LONGEST_RUN = 100_000;

/** The peer: the same records, already in memory, put in canonical form and hashed. */
async function bareRate(records: readonly object[]): Promise<number> {
  const ms = await milliseconds(() => {
    for (let index = 0; index < PEER_RECORDS; index++) sha256(canonicalJson(records[index % records.length]));
  });
  return (PEER_RECORDS * 1000) / ms;
}

async function measure({ sample, report }: Bench, store: Store, steps: number, stepsARun: number): Promise<void> {
  await send(store, eventRequests(1, steps, stepsARun), stepsARun > STEPS_A_RUN ? 1 : 2);
  const runs = await countBack(store, steps);
  const count = (of: typeof runs): number => of.reduce((sum, run) => sum + run.records, 0);
  const bundled = runs.slice(0, LIMITS.bundleRuns);
  const { items } = await store.api.get<{ items: { record: object }[] }>(`/runs/${runs[0]?.ref}/records?limit=200`);
  const [bundle, keys] = [join(store.dataDir, "bundle.tar"), join(store.dataDir, "public.json")];
  await writeFile(keys, JSON.stringify(await store.api.get("/public-keys.json")));
  // Without the server, its background jobs take no share of the time.
  await store.stop();

  async function time(what: string, records: number, ...args: string[]): Promise<void> {
    const samples = await sample(async () => {
      const bare = await bareRate(items.map(({ record }) => record));
      const { answer, ms, megabytes } = await store.measured<{ ok: boolean }>("verify", ...args);
      assert.ok(answer.ok);
      const rate = (records * 1000) / ms;
      return { "records/s": rate, "records/s, bare": bare, "% of bare": (100 * rate) / bare, "MB at most": megabytes };
    });
    for (const unit of Object.keys(samples[0] ?? {}) as (keyof (typeof samples)[number])[]) {
      const figures = samples.map((figure) => figure[unit]);
      report(`${plural(count(runs), "record")} in ${plural(runs.length, "run")}: ${what}`, unit, figures);
    }
  }

  await time("the store, with content", count(runs));
  await store.intentlog("export", ...bundled.map(({ ref }) => ref), "--out", bundle);
  await time("a bundle, without content", count(bundled), bundle, "--key", keys);
}

export const verify: Section = {
  name: "verify",
  async run(bench) {
    const { sizes, largest, withStore } = bench;
    const longest = Math.min(largest, LONGEST_RUN);
    for (const steps of sizes.slice(-2)) await withStore((store) => measure(bench, store, steps, STEPS_A_RUN));
    await withStore((store) => measure(bench, store, longest, longest));
  },
};
