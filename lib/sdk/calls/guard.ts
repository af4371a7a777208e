import type { Digest } from "@/lib/core/crypto";
import { canonicalArguments, effectKey } from "@/lib/core/effects/key";
import { DEFAULT_TIMEOUT_SECONDS } from "@/lib/core/effects/standing";
import type { Content } from "@/lib/core/events/fields";
import { tryParseJson } from "@/lib/core/json/parse";
import { BudgetExhaustedError, misuse, PolicyDeniedError, ReplanOwedError } from "@/lib/sdk/errors";
import type { Journal } from "@/lib/sdk/runs/journal";
import { codec, fromJson } from "@/lib/sdk/values/content";
import { toJson } from "@/lib/sdk/values/to-json";
import type { Call, CallArguments, CallOutcome, Executor, Policy, Reconcile, ToolOptions } from "./call";
import { checkCall, checkDecision } from "./checks";
import { dispatch } from "./dispatch";
import type { Repeats } from "./repeats";

export interface GuardSetup {
  journal: Journal;
  repeats: Repeats;
  ref: string;
  keyRunId: string;
  nextStep: number;
  owesReplan: boolean;
  policy: Policy;
  reconcile?: Reconcile<unknown>;
  maxSteps?: number;
  signal: AbortSignal;
}

function argumentsOf(call: CallArguments): { args: unknown; content: Content } {
  const { args, argsText: text } = call as { args?: unknown; argsText?: string };
  if (text === undefined) return { args, content: { json: toJson(args, "args") } };
  if (typeof text !== "string") throw misuse("argsText must be text. Pass a value as args.");
  if (args !== undefined) return { args, content: { text } };
  const parsed = tryParseJson(text);
  return { args: parsed === undefined ? text : fromJson(parsed), content: { text } };
}

/** Takes each call through the policy and the ledger to its tool. */
export class Guard {
  lastStep: number;
  owesReplan: boolean;
  readonly running = new Set<(reason: unknown) => void>();
  /** A second call with one key waits for the first, and is then a replay instead of a doubt. */
  private readonly turns = new Map<Digest, Promise<unknown>>();

  constructor(private readonly setup: GuardSetup) {
    this.lastStep = setup.nextStep - 1;
    this.owesReplan = setup.owesReplan;
  }

  async call<Result>(
    call: Call<unknown, Result>,
    observation: Content,
    executor: Executor<Result>,
  ): Promise<CallOutcome<Result>> {
    const { journal, repeats, ref, keyRunId, signal } = this.setup;
    const { tool, effect } = call;
    checkCall(call);
    const { args, content } = argumentsOf(call);
    const decision = checkDecision(await this.setup.policy({ tool, effect, args, runId: journal.runId }));
    const { allow, rule, version, set, decisionId } = decision;
    const policy = { rule, version, set, decisionId };
    const fields = { tool, args: content, observation, policy, effect: effect === "read" ? effect : "write" } as const;
    await journal.room();

    if (!allow) {
      const step = this.takeStep(false);
      await journal.send(journal.stamp({ type: "step.denied", step, ...fields }), "request");
      return { status: "denied", error: new PolicyDeniedError(tool, rule, decision.reason), step, replayed: false };
    }

    const run = (name?: string, key?: Digest): Promise<CallOutcome<Result>> => {
      const step = this.takeStep(effect !== "read");
      const { honoursKey, halfLifeSeconds, cost, timeoutSeconds = key && DEFAULT_TIMEOUT_SECONDS } = call;
      if (key && effect === "repeatable") repeats.tried(key, { ref, step });
      const reconcile = call.reconcile ?? (this.setup.reconcile as ToolOptions<unknown, Result>["reconcile"]);
      const options = { effect, halfLifeSeconds, cost, reconcile };
      const timeoutMs = timeoutSeconds && timeoutSeconds * 1000;
      const event = { type: "step", step, ...fields, name, idempotencyKey: key, honoursKey, timeoutSeconds } as const;
      const attempt = { journal, tool, options, args, step, key, timeoutMs, signal, running: this.running };
      return dispatch(attempt, journal.stamp(event), executor);
    };
    if (effect === "read" || call.keyed === false) return run();

    const canonical = canonicalArguments(content);
    const keyOf = (name: string): Digest => effectKey(keyRunId, name, canonical, codec.sha256);
    if (effect === "once") return this.inTurn(keyOf(call.name ?? tool), (key) => run(call.name, key));

    const { name, key } = repeats.take(call.name ?? tool, keyOf);
    let status: CallOutcome<Result>["status"] | undefined;
    try {
      const outcome = await run(name, key);
      status = outcome.status;
      return outcome;
    } finally {
      repeats.release(key, status === "ok" || status === "error" || status === "gone");
    }
  }

  /** Whatever can be refused here is, before a number is taken: a number that is never recorded shows as a gap. */
  private takeStep(isWrite: boolean): number {
    const { journal, maxSteps = Number.POSITIVE_INFINITY } = this.setup;
    journal.throwIfStopped();
    if (isWrite && this.owesReplan) {
      throw new ReplanOwedError("replan_owed", "Only reads may run until run.replan() is called. See run.resumed.");
    }
    if (this.lastStep >= maxSteps) throw new BudgetExhaustedError(`This run has taken its ${maxSteps} steps.`);
    return ++this.lastStep;
  }

  private async inTurn<Value>(key: Digest, task: (key: Digest) => Promise<Value>): Promise<Value> {
    const start = (): Promise<Value> => task(key);
    const turn = this.turns.get(key)?.then(start, start) ?? start();
    this.turns.set(key, turn);
    try {
      return await turn;
    } finally {
      if (this.turns.get(key) === turn) this.turns.delete(key);
    }
  }
}
