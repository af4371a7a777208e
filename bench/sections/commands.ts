import assert from "node:assert/strict";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { type Bench, reportCommand, type Section } from "@/bench/harness/section";
import type { Store } from "@/bench/harness/store";
import { stoppedAtEachSize } from "@/bench/scale/grow";
import { plural } from "@/lib/core/text";

async function measure(bench: Bench, store: Store, size: number): Promise<void> {
  const run = <Answer>(command: string, ...args: string[]): Promise<Answer> =>
    reportCommand(bench, `${plural(size, "step")}: ${command}`, store.measured<Answer>(command, ...args));
  const backup = join(store.dataDir, "backup");
  assert.equal((await run<{ pieces: number }>("sweep")).pieces, 0);
  assert.ok((await run<{ ok: boolean }>("verify")).ok);
  await run("backup", "--out", backup).finally(() => rm(backup, { force: true }));
  // Last, since it leaves the search index and the cost figures for background jobs to make again.
  assert.deepEqual((await run<{ skipped: string[] }>("rebuild")).skipped, []);
}

export const commands: Section = {
  name: "commands",
  run: (bench) => stoppedAtEachSize(bench, (store, size) => measure(bench, store, size)),
};
