import assert from "node:assert/strict";
import { type Bench, milliseconds, type Section } from "@/bench/harness/section";
import type { Store } from "@/bench/harness/store";
import { eventRequests, STEPS_A_REQUEST } from "@/bench/harness/workload";
import { stoppedAtEachSize } from "@/bench/scale/grow";
import { createApi } from "@/lib/api/api";
import { plural } from "@/lib/core/text";
import { JOBS } from "@/lib/main/jobs";
import { openContext } from "@/lib/main/open-context";
import type { Context } from "@/lib/server/context";
import { readSettings } from "@/lib/server/settings";

/** The time that each job takes until it has no more to do, in the order of `JOBS`. */
async function timeEach(ctx: Context): Promise<number[]> {
  const times: number[] = [];
  for (const job of JOBS) {
    const finish = async (): Promise<void> => {
      while (await job.run(ctx));
    };
    times.push(await milliseconds(finish));
  }
  return times;
}

async function recordSome(ctx: Context, { apiKey }: Store): Promise<void> {
  // A kept store needs new runs each time.
  const body = String(eventRequests(Date.now() % 2_000_000_000, STEPS_A_REQUEST)[0]);
  const request = { method: "POST", body, headers: { authorization: `Bearer ${apiKey}` } };
  assert.ok((await createApi(ctx)(new Request("http://localhost/api/v1/events", request))).ok);
}

/** The jobs run in this process, one at a time, so that each has a figure of its own. */
async function measure({ sample, report }: Bench, store: Store, size: number): Promise<void> {
  const ctx = await openContext(readSettings({ INTENTLOG_DATA_DIR: store.dataDir, DATABASE_URL: store.databaseUrl }));
  const reportEach = (when: string, samples: number[][]): void => {
    for (const [index, { name }] of JOBS.entries()) {
      const times = samples.map((ofJobs) => ofJobs[index] as number);
      report(`${plural(size, "step")}, ${when}: ${name}`, "ms", times);
    }
  };
  const afterRecording = (): Promise<number[]> => recordSome(ctx, store).then(() => timeEach(ctx));
  try {
    // Unmeasured, so that the code is compiled and nothing is left over from the server.
    await afterRecording();
    await timeEach(ctx);
    reportEach("nothing new", await sample(() => timeEach(ctx)));
    reportEach(`${STEPS_A_REQUEST} new steps`, await sample(afterRecording));
  } finally {
    await ctx.db.close();
  }
}

export const jobs: Section = {
  name: "jobs",
  run: (bench) => stoppedAtEachSize(bench, (store, size) => measure(bench, store, size)),
};
