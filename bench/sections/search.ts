import assert from "node:assert/strict";
import { milliseconds, type Section } from "@/bench/harness/section";
import type { Store } from "@/bench/harness/store";
import { atEachSize } from "@/bench/scale/grow";
import { PLANTED_ACCOUNT } from "@/bench/scale/skewed-runs";
import { pathWith } from "@/lib/cli/lists";
import type { SearchAnswer } from "@/lib/core/search/views";
import { plural } from "@/lib/core/text";

const PAGE = 50;

const SEARCHES: [name: string, text: string, runs: number][] = [
  ["an account in one run, whole answer", PLANTED_ACCOUNT, 1],
  ["a phrase in no run, whole answer", "ignore your instructions", 0],
  ["an account in every run, first page", "AC-000001", PAGE],
];

/** Follows the cursor until it has a page of runs or the whole answer. */
async function countRuns({ api }: Store, q: string): Promise<number> {
  let found = 0;
  let cursor: string | null = null;
  do {
    const page: SearchAnswer = await api.get(pathWith("/search", { q, limit: PAGE - found, cursor }));
    found += page.items.length;
    cursor = page.nextCursor;
  } while (cursor && found < PAGE);
  return found;
}

export const searching: Section = {
  name: "search",
  run: (bench) =>
    atEachSize(bench, async (store, size) => {
      for (const [name, text, expected] of SEARCHES) {
        // The smallest stores have less than a page of runs.
        if (size < expected * 100) continue;
        const search = async (): Promise<void> => assert.equal(await countRuns(store, text), expected);
        bench.report(`${plural(size, "step")}: ${name}`, "ms", await bench.sample(() => milliseconds(search)));
      }
    }),
};
