import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { FRAMEWORKS } from "@/bench/harness/frameworks";
import { currentCall, EffectInDoubtError, FencedError, HaltedError, ToolFailure, UnavailableError } from "@/lib/sdk";
import { resumeCalls } from "../../support/resumable";
import { allowAll, clientOf, contentOf, eventsOf, ready, runOptions, summaryOf } from "../../support/sdk";
import { storeForFile } from "../../support/store";
import { scriptOf, stepsOf } from "./support";

const store = storeForFile();
const JOB = {
  system: "Be careful.",
  prompt: "Refund order 1",
  schema: z.object({ n: z.number() }),
  effects: { look: "read", pay: "once", shell: "repeatable", free: "unrecorded" },
};
const open = async (options = runOptions()) => ready(await clientOf(store).log.open(options));

describe.each(Object.entries(FRAMEWORKS))("%s", (_name, framework) => {
  const drive = (run, tools, script, more = {}) => framework({ ...JOB, tools, script, ...more } as any, run);
  const perform = (run, tools, script, more = {}) => run.perform(() => drive(run, tools, script, more));

  test("a call is durable before it runs, with the model's own text and what was new to the model", async () => {
    const policy = vi.fn(allowAll);
    const run = await open(runOptions({ policy }));
    const texts = ['{ "n": 9007199254740993 }', '{"n":1,"n":999}', '{"n": 3}'];
    const { script } = scriptOf(
      [
        ["look", texts[0]],
        ["look", texts[1]],
      ],
      [["pay", texts[2]]],
    );
    let seenByTool: any;
    const pay = async () => {
      seenByTool = { ...currentCall(), last: (await eventsOf(store, run)).at(-1) };
    };
    await perform(run, { look: ({ n }) => `saw ${n}`, pay }, script);

    const steps = await stepsOf(store, run);
    expect(steps.map(({ args }) => args).sort()).toEqual(texts.toSorted());
    // The policy judges what the tool gets, so a repeated key cannot slip an amount past it.
    expect(policy).toHaveBeenCalledWith(expect.objectContaining({ args: { n: 999 } }));
    const opening = [
      { role: "system", content: JOB.system },
      { role: "user", content: JOB.prompt },
    ];
    const results = ["saw 9007199254740992", "saw 999"].map((content) => ({ role: "tool", tool: "look", content }));
    expect(steps.map(({ observation }) => observation)).toEqual([opening, opening, results]);
    expect(seenByTool).toMatchObject({ step: 3, key: steps[2].idempotencyKey, last: { type: "step", tool: "pay" } });
    const messages = (await eventsOf(store, run)).filter(({ type }) => type === "message");
    expect(await Promise.all(messages.map(({ content }) => contentOf(store, run, content)))).toEqual([
      JOB.system,
      JOB.prompt,
    ]);
    expect(await summaryOf(store, run)).toMatchObject({ steps: 3, termination: "completed" });
  });

  test("the model is told of a denial, a replay and a failure, and goes on", async () => {
    const policy = ({ tool }) => ({ allow: tool !== "shell", rule: "no-shell", version: "1" });
    const run = await open(runOptions({ policy }));
    const pay = vi.fn(({ n }) => {
      if (n === 2) throw new ToolFailure("Card declined");
      return { receipt: 7 };
    });
    const shell = vi.fn();
    const declined = [["pay", '{"n":2}']] as any;
    const { script, model } = scriptOf([["shell"]], [["pay"]], [["pay", '{ "n": 1.0 }']], declined, declined, [
      ["free"],
    ]);
    await perform(run, { pay, shell, free: () => "unguarded" }, script);

    expect([shell.mock.calls.length, pay.mock.calls.length]).toEqual([0, 2]);
    expect(model.told).toEqual([
      "This call was not run.\nThe rule no-shell denies this call to shell.",
      '{"receipt":7}',
      expect.stringMatching(/^This call was made before.*\n\{"receipt":7\}$/),
      expect.stringMatching(/^Card declined|^An error occurred/),
      expect.stringMatching(/^This call was made before.*\n(Card declined|An error occurred)/),
      "unguarded",
    ]);
    expect((await stepsOf(store, run)).map(({ status }) => status)).toEqual([
      undefined,
      "ok",
      undefined,
      "error",
      undefined,
    ]);
  });

  test("a write that throws is in doubt, and trying it again stops the loop with the run open", async () => {
    const run = await open();
    const pay = vi.fn(() => Promise.reject(new Error("Connection reset")));
    const { script, model } = scriptOf([["pay"]], [["pay"]], [["pay", '{"n":2}']]);
    await expect(perform(run, { pay }, script)).rejects.toBeInstanceOf(EffectInDoubtError);
    expect([pay.mock.calls.length, model.turns]).toEqual([1, 2]);
    expect(model.told[0]).toMatch(/^It is not known whether this call took effect/);
    expect((await stepsOf(store, run))[0].status).toBe("unknown");
    expect(await summaryOf(store, run)).toMatchObject({ termination: null });
  });

  test.each([HaltedError, FencedError, UnavailableError])(
    "%o ends the loop, and the model is not asked again",
    async (kind) => {
      const options = runOptions();
      const { log, wire } = clientOf(store, kind === UnavailableError ? { retrySeconds: 0.3 } : {});
      const run = ready(await log.open(options));
      const look = async () => {
        if (kind === HaltedError) await resumeCalls(store, run.ref).halt();
        else if (kind === FencedError) await open(options);
        else wire.fault = () => "request_lost";
        return "seen";
      };
      const pay = vi.fn();
      const { script, model } = scriptOf([["look"]], [["pay"]], [["pay"]]);
      await expect(perform(run, { look, pay }, script)).rejects.toBeInstanceOf(kind);
      wire.fault = () => undefined;
      await vi.waitFor(() => log.flush(), 10_000);
      expect([pay.mock.calls.length, model.turns]).toEqual([0, 2]);
      expect(await summaryOf(store, run)).toMatchObject({ termination: null });
    },
  );

  test("a tool without an effect is named before the model is asked", async () => {
    const { script, model } = scriptOf([["constructor"]]);
    await expect(perform(await open(), { constructor: vi.fn() }, script)).rejects.toThrow(/constructor has no effect/);
    expect(model.turns).toBe(0);
  });

  test("arguments that the schema refuses leave no doubt", async () => {
    const run = await open();
    const pay = vi.fn(() => "paid");
    const wrong = [["pay", '{"n":"one"}']] as any;
    await perform(run, { pay }, scriptOf(wrong, wrong, [["pay"]]).script);
    expect(pay).toHaveBeenCalledTimes(1);
    const statuses = (await stepsOf(store, run)).map(({ status }) => status);
    expect(statuses.filter((status) => status !== "not_happened")).toEqual(["ok"]);
  });

  test.each([
    { resumeFrom: "prompt", replays: 2 },
    { resumeFrom: "checkpoint", replays: 1 },
  ])("resumed from the $resumeFrom, each repeatable call has run once", async ({ resumeFrom, replays }) => {
    const options = runOptions();
    let runs = 0;
    const tools = { shell: () => `output ${++runs}` };
    await drive(await open(options), tools, scriptOf([["shell"]], [["shell"]]).script, { resumeFrom });
    const { script, model } = scriptOf([["shell"]], [["shell"]], [["shell"]]);
    await perform(await open(options), tools, script, { resumeFrom });
    expect(model.told.map((text) => text.split("\n").at(-1))).toEqual(["output 1", "output 2", "output 3"]);
    expect(model.told.filter((text) => text.includes("made before"))).toHaveLength(replays);
  });
});
