import { expect, test, vi } from "vitest";
import { startJobs } from "@/lib/server/jobs";
import { Load } from "@/lib/server/load";

const ctx: any = { log: { error: vi.fn() } };

test("a bulk job that takes its time holds up no other kind", async () => {
  let finish = (_: boolean) => {};
  const bulk = { name: "bulk", everyMs: 1, isBulk: true, run: () => new Promise<boolean>((done) => (finish = done)) };
  const prompt = { name: "prompt", everyMs: 1, run: vi.fn(async () => false) };
  const stop = startJobs(ctx, [bulk, prompt], new Load());
  await vi.waitFor(() => expect(prompt.run.mock.calls.length).toBeGreaterThan(3));
  const stopped = stop();
  finish(false);
  await stopped;
});

test("a job that fails is logged, and tried again", async () => {
  const failing = { name: "failing", everyMs: 1, run: vi.fn(() => Promise.reject(new Error("down"))) };
  const stop = startJobs(ctx, [failing], new Load());
  await vi.waitFor(() => expect(failing.run.mock.calls.length).toBeGreaterThan(1));
  await stop();
  expect(ctx.log.error.mock.calls[0][0].job).toBe("failing");
});

test.each([
  [1, 9, 0.1],
  [10, 0, 1],
])("requests of %i ms with %i ms between them are a load of %d, which fades when they stop", (busy, idle, share) => {
  let nowMs = 0;
  const load = new Load(() => nowMs);
  for (; nowMs < 5_000; nowMs += idle) {
    const end = load.begin();
    nowMs += busy;
    end();
  }
  expect(load.share()).toBeCloseTo(share, 1);
  nowMs += 2_000;
  expect(load.share()).toBeCloseTo(0, 1);
});
