import { expect, onTestFinished, test, vi } from "vitest";
import { startPaymentServer } from "@/examples/refund-agent/payment-server";
import { launch } from "../../support/cli";
import { resumeCalls } from "../../support/resumable";
import { summaryOf } from "../../support/sdk";
import { storeForFile } from "../../support/store";
import { compiledForFile, servedForFile } from "./support";

const store = storeForFile();
const env = servedForFile(store);
const NAMES = ["ai-sdk", "langchain", "langgraph", "openai-agents"];
const commandOf = compiledForFile(NAMES.map((name) => `examples/frameworks/${name}.ts`));

/** Kills the first worker once money has moved and before it hears so, and starts a second. */
async function killAndResume(command: string[], RUN_ID: string) {
  const shop = await startPaymentServer(async (when) => {
    if (when !== "after" || shop.payments.length > 1) return false;
    await first.stop("SIGKILL");
    return true;
  });
  onTestFinished(shop.close);
  const work = () => launch(command, { ...env, PAYMENTS_URL: shop.url, RUN_ID });
  const first = work();
  expect(await first.ended).toMatchObject({ code: null, stderr: "" });
  const { body: run } = await store.key.get(`/resume-target?runId=${RUN_ID}`);
  return { second: work(), run, paid: () => shop.payments.map(({ kind }) => kind) };
}

test.for(NAMES)("the %s example is killed after a charge, and pays once", async (name) => {
  const command = commandOf(`examples/frameworks/${name}.ts`);
  const { second, run, paid } = await killAndResume(command, name);
  const stdout = expect.stringMatching(/reads: This call was made before.*pay_1.*is refunded/s);
  expect(await second.ended).toEqual({ code: 0, stdout, stderr: "" });
  expect(paid()).toEqual(["charge", "refund"]);
  expect(await summaryOf(store, run)).toMatchObject({ steps: 4, termination: "completed" });
});

test("the Python example is killed after a charge, waits for approval, and pays once", async () => {
  // -S leaves out site-packages, so only the standard library is there.
  const { second, run, paid } = await killAndResume(["python3", "-S", "-B", "examples/python/agent.py"], "python");
  await vi.waitFor(
    () => expect(second.output).toEqual({ stdout: expect.stringMatching(/Waiting.*\n/), stderr: "" }),
    30_000,
  );
  expect(paid()).toEqual(["charge"]);
  await resumeCalls(store, run.ref).approve(second.output.stdout.trim().split("/").at(-1)!);
  expect(await second.ended).toMatchObject({ code: 0, stdout: expect.stringMatching(/charge was already done/) });
  expect(paid()).toEqual(["charge", "refund"]);
  expect(await summaryOf(store, run)).toMatchObject({ steps: 4, termination: "completed" });
});
