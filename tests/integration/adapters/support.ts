import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll } from "vitest";
import type { Script } from "@/examples/frameworks/models/script";
import { serve } from "@/lib/main/serve";
import { ROOT } from "../../support/cli";
import { contentOf, eventsOf } from "../../support/sdk";

/** A model that makes these calls, one list a turn. `told` holds the results that it last saw. */
export function scriptOf(...turns: [tool: string, argsText?: string][][]) {
  const model = { told: [] as string[], turns: 0 };
  const script: Script = (results) => {
    Object.assign(model, { told: results, turns: model.turns + 1 });
    const turn = turns.find((_, index) => turns.slice(0, index + 1).flat().length > results.length);
    return turn?.map(([tool, argsText = '{"n":1}']) => ({ tool, argsText })) ?? "Done.";
  };
  return { script, model };
}

export async function stepsOf(store, run) {
  const events = await eventsOf(store, run);
  const steps = events.filter(({ type }) => type === "step" || type === "step.denied");
  return Promise.all(
    steps.map(async (event) => ({
      ...event,
      args: await contentOf(store, run, event.args),
      observation: JSON.parse(await contentOf(store, run, event.observation)),
      status: events.findLast(({ step, status }) => status && step === event.step)?.status,
    })),
  );
}

/** Serves the store, and gives the settings of a client that may only ingest. They are there once the tests start. */
export function servedForFile(store) {
  const env = { INTENTLOG_URL: "", INTENTLOG_API_KEY: "" };
  let server;
  beforeAll(async () => {
    server = await serve(store.ctx, { host: "127.0.0.1", port: 0, dashboard: "off" });
    env.INTENTLOG_URL = server.url;
    env.INTENTLOG_API_KEY = (await store.keyWith(["ingest"])).headers.authorization.replace("Bearer ", "");
  });
  afterAll(() => server.close());
  return env;
}

/** Compiles programs once, since tsx takes seconds at each start. Gives the command that runs one. */
export function compiledForFile(entryPoints: string[]) {
  const outdir = mkdtempSync(join(tmpdir(), "intentlog-programs-"));
  beforeAll(async () => {
    symlinkSync(join(ROOT, "node_modules"), join(outdir, "node_modules"), "junction");
    const options = { bundle: true, splitting: true, packages: "external", format: "esm", platform: "node" } as const;
    await build({
      ...options,
      entryPoints,
      outdir,
      outbase: ".",
      absWorkingDir: ROOT,
      outExtension: { ".js": ".mjs" },
    });
  });
  afterAll(() => rmSync(outdir, { recursive: true }));
  return (source: string) => [process.execPath, join(outdir, source.replace(/ts$/, "mjs"))];
}
