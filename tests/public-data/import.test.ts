import { join } from "node:path";
import { expect, test } from "vitest";
import { initialise, intentlogJson, storeForTest } from "../support/cli";

const DATA = process.env.INTENTLOG_PUBLIC_DATA;

test.runIf(DATA).for([
  { folder: "tau-bench/files", runs: 200, steps: 1_164 },
  { folder: "agentdojo/runs", runs: 408, steps: 1_760 },
  { folder: "otlp-agent-evalkit/files", runs: 2, steps: 4 },
])("$folder imports as $runs runs and $steps steps, once, and verifies", async ({ folder, runs, steps }) => {
  const env = await storeForTest();
  await initialise(env);
  const importIt = () => intentlogJson(["import", join(DATA!, folder)], env);

  expect(await importIt()).toEqual({ code: 0, value: { runs, steps, duplicates: 0, errors: [] } });
  expect(await importIt()).toEqual({ code: 0, value: { runs: 0, steps: 0, duplicates: runs, errors: [] } });
  expect(await intentlogJson(["verify"], env)).toMatchObject({ code: 0, value: { ok: true, runs, verified: runs } });
});
