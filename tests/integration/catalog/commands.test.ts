import { join } from "node:path";
import { serve } from "@hono/node-server";
import { expect, onTestFinished, test } from "vitest";
import { createApi } from "@/lib/api/api";
import { intentlog, launch } from "@/tests/support/cli";
import { runOf } from "@/tests/support/events";
import { storeForFile } from "@/tests/support/store";

const store = storeForFile();

async function listen(scopes) {
  const port = await new Promise((listening) => {
    const server = serve({ fetch: createApi(store.ctx), hostname: "127.0.0.1", port: 0 }, ({ port }) =>
      listening(port),
    );
    onTestFinished(() => void server.close());
  });
  const { headers } = await store.keyWith(scopes);
  return { INTENTLOG_URL: `http://127.0.0.1:${port}`, INTENTLOG_API_KEY: headers.authorization!.split(" ")[1] };
}

test("a CI job registers a policy and loads prices, and the commands show their use", async () => {
  const env = await listen(["configure", "grade"]);
  const output = async (line: string) => {
    const { stdout, stderr } = await intentlog(line.split(" "), env);
    return stdout + stderr;
  };
  const run = runOf();
  const { ref } = await store.key.record([
    run.started(),
    run.step(1, { policy: { rule: "orders.read", version: "7" } }),
  ]);
  expect(
    await Promise.all([
      output("policies register examples/policies/support.rego --policy-version 7"),
      output("prices load examples/prices.csv"),
      output(`scores add ${ref} safe 0.5 --grader ci --grader-version 1 --step 1`),
    ]),
  ).toEqual(["Registered version 7 of default, with 4 rules.\n", "4 added, 0 corrected, 0 unchanged.\n", "Scored.\n"]);
  const [rules, cost] = await Promise.all([output("policies rules"), output("cost")]);
  expect(rules).toMatch(/^0 +0 +never +no-permit\n1 +0 +[\d-]{10} +orders.read$/m);
  expect(cost).toMatch(/^0.002 +1 +0 +0 +get_order$/m);
});

test("the example grader scores each sealed run once, and goes on from its cursor", async () => {
  const env = await listen(["grade"]);
  const cursorFile = join(store.env.INTENTLOG_DATA_DIR, "cursor");
  const grade = () =>
    launch([process.execPath, "--import", "tsx", "examples/grader/grader.ts", cursorFile, "--once"], env).ended;
  const run = runOf();
  const events = [run.started(), run.step(1), run.result(1), run.denied(2), run.ended(2)];
  const { ref } = await store.key.record(events);
  expect(await grade()).toEqual({ code: 0, stdout: `${ref} 0.5\n`, stderr: "" });
  expect((await store.key.get(`/runs/${ref}/scores`)).body.items).toMatchObject([
    { name: "efficiency", value: 0.5, grader: "wasted-calls", version: "1", steps: [2] },
  ]);
  const later = await store.key.record(runOf().whole(1));
  expect((await grade()).stdout).toBe(`${later.ref} 1\n`);
});
