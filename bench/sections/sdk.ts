import { withBareRecorder } from "@/bench/harness/bare-recorder";
import { type Runner, withDbos } from "@/bench/harness/dbos";
import { countBack } from "@/bench/harness/ledger";
import { reportRatio } from "@/bench/harness/ratio";
import { median } from "@/bench/harness/report";
import { type Bench, milliseconds, perSecond, type Section } from "@/bench/harness/section";
import type { Store } from "@/bench/harness/store";
import { createWorkload, STEPS_A_RUN, type WorkloadStep } from "@/bench/harness/workload";
import { connect, type PolicyDecision } from "@/lib/sdk";

const RUNS_AT_ONCE = 32;
const RUNS_IN_TURN = 5;
/** Node compiles a function only after many calls, and one request for 32 runs makes few. */
const RUNS_TO_WARM = 20;

export const allowAll = (): PolicyDecision => ({ allow: true, rule: "read", version: "1" });

function runnerOn(store: Store): Runner {
  const log = connect(store);
  return (steps) =>
    log.run({ goal: "Read the orders", policy: allowAll }, async (run) => {
      const delays: number[] = [];
      let seen = "Read the orders";
      for (const { tool, args, result } of steps) {
        const startMs = performance.now();
        run.observe(seen);
        await run.call({ tool, effect: "read", argsText: args }, async () => result);
        delays.push(performance.now() - startMs);
        seen = result;
      }
      return delays;
    });
}

interface Figures {
  rates: number[];
  delays: number[];
  steps: number;
}

/** Reports both figures for one recorder. */
async function measure({ sample, report }: Bench, name: string, run: Runner): Promise<Figures> {
  const workload = createWorkload(1);
  let steps = 0;
  const runs = (count: number): WorkloadStep[][] => {
    steps += count * STEPS_A_RUN;
    return Array.from({ length: count }, () => [...workload.steps(STEPS_A_RUN)]);
  };
  const together = (all = runs(RUNS_AT_ONCE)): Promise<number> => milliseconds(() => Promise.all(all.map(run)));
  async function inTurn(count: number): Promise<number> {
    const delays: number[] = [];
    for (const one of runs(count)) delays.push(...(await run(one)));
    return median(delays);
  }

  await together();
  await inTurn(RUNS_TO_WARM);
  const rates = perSecond(RUNS_AT_ONCE * STEPS_A_RUN, await sample(() => together()));
  report(`${name}: read steps, ${RUNS_AT_ONCE} runs at once`, "steps/s", rates);
  const delays = await sample(() => inTurn(RUNS_IN_TURN));
  report(`${name}: delay of one read step, p50`, "ms", delays);
  return { rates, delays, steps };
}

export const sdk: Section = {
  name: "sdk",
  async run(bench) {
    const ours = await bench.withStore(async (store) => {
      const figures = await measure(bench, "intentlog", runnerOn(store));
      await countBack(store, figures.steps);
      return figures;
    });
    // A new store, so that the others do not pay for the background work on intentlog's steps.
    await bench.withStore(async ({ databaseUrl }) => {
      if (!databaseUrl) return;
      const dbos = await withDbos(databaseUrl, (run) => measure(bench, "DBOS", run));
      const bare = await withBareRecorder(databaseUrl, (run) => measure(bench, "A bare request and insert", run));
      reportRatio(bench, "Steps a second, intentlog over DBOS", ours.rates, dbos.rates, { atLeast: 2 });
      reportRatio(bench, "Delay, intentlog over DBOS", ours.delays, dbos.delays, { atMost: 1 });
      reportRatio(bench, "Delay, a bare request and insert over DBOS", bare.delays, dbos.delays);
    });
  },
};
