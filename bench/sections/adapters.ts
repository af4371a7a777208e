import assert from "node:assert/strict";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { z } from "zod";
import type { Framework, Job } from "@/bench/harness/frameworks";
import { countBack } from "@/bench/harness/ledger";
import { type Bench, milliseconds, type Section } from "@/bench/harness/section";
import type { Store } from "@/bench/harness/store";
import { createWorkload, type WorkloadStep } from "@/bench/harness/workload";
import { connect, type Run } from "@/lib/sdk";
import { packageRoot } from "@/lib/server/settings";
import { allowAll } from "./sdk";

const CALLS = 20;
const LOOPS_A_SAMPLE = 10;

/** One agent's loop of `CALLS` reads, one after another. */
type Loop = () => Promise<unknown>;

/** The loops take turns, so that a change of load meets both alike. */
async function compare({ sample, report }: Bench, name: string, guarded: Loop, plain?: Loop): Promise<number> {
  let loops = 0;
  const measure = async (): Promise<{ guarded: number; plain: number }> => {
    const total = { guarded: 0, plain: 0 };
    for (let loop = 0; loop < LOOPS_A_SAMPLE; loop++, loops++) {
      total.guarded += (await milliseconds(guarded)) / (CALLS * LOOPS_A_SAMPLE);
      if (plain) total.plain += (await milliseconds(plain)) / (CALLS * LOOPS_A_SAMPLE);
    }
    return total;
  };
  await measure();
  const samples = await sample(measure);
  const row = (title: string, pick: (one: (typeof samples)[number]) => number): void =>
    report(`${name}: ${title}`, "ms", samples.map(pick));
  if (plain) row("a call, without intentlog", (one) => one.plain);
  row("a call, recorded", (one) => one.guarded);
  if (plain) row("delay added", (one) => one.guarded - one.plain);
  return loops * CALLS;
}

function jobOf(steps: WorkloadStep[]): Job {
  const argsText = (n: number): string => JSON.stringify({ n, query: steps[n]?.args });
  return {
    system: "Read the orders.",
    prompt: "Go on until all are read.",
    schema: z.object({ n: z.number(), query: z.string() }),
    effects: { look: "read" },
    tools: { look: (args) => steps[(args as { n: number }).n]?.result },
    script: ({ length }) => (length < CALLS ? [{ tool: "look", argsText: argsText(length) }] : "Done."),
  };
}

async function compareProxy(bench: Bench, { url, apiKey }: Store, steps: WorkloadStep[]): Promise<number> {
  const server = ["--import", "tsx", join(packageRoot(), "examples/mcp/server.ts")];
  const proxy = [join(packageRoot(), "bin/intentlog.js"), "mcp-proxy", "--read", "*", "--", process.execPath];
  const env = { INTENTLOG_URL: url, INTENTLOG_API_KEY: apiKey };
  const [through, direct] = [1, 2].map(() => new Client({ name: "bench", version: "1" })) as [Client, Client];
  const loopOf = (client: Client) => async (): Promise<void> => {
    for (const { args } of steps)
      assert(!(await client.callTool({ name: "get_order", arguments: { order: args } })).isError);
  };
  try {
    await through.connect(new StdioClientTransport({ command: process.execPath, args: [...proxy, ...server], env }));
    await direct.connect(new StdioClientTransport({ command: process.execPath, args: server }));
    return await compare(bench, "MCP over stdio", loopOf(through), loopOf(direct));
  } finally {
    await Promise.all([through.close(), direct.close()]);
  }
}

export const adapters: Section = {
  name: "adapters",
  run: (bench) =>
    bench.withStore(async (store) => {
      // The frameworks take seconds to load, which no other section should pay.
      const { FRAMEWORKS } = await import("@/bench/harness/frameworks");
      const steps = [...createWorkload(1).steps(CALLS)];
      const job = jobOf(steps);
      const run: Run = await connect(store).start({ goal: job.prompt, policy: allowAll });
      let recorded = await compare(bench, "The SDK alone", async () => {
        for (const [n, { args, result }] of steps.entries()) {
          const observation = steps[n - 1]?.result ?? job.prompt;
          await run.call({ tool: "look", effect: "read", argsText: args, observation }, () => result);
        }
      });
      for (const [name, framework] of Object.entries<Framework>(FRAMEWORKS)) {
        recorded += await compare(
          bench,
          name,
          () => framework(job, run),
          () => framework(job),
        );
      }
      await run.end();
      await countBack(store, recorded + (await compareProxy(bench, store, steps)));
    }),
};
