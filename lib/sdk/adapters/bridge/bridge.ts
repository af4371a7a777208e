import type { CallArguments, CallOutcome, Effect, Executor, ToolOptions } from "@/lib/sdk/calls/call";
import { checkCall } from "@/lib/sdk/calls/checks";
import { runningCall } from "@/lib/sdk/calls/current-call";
import { misuse } from "@/lib/sdk/errors";
import type { Run } from "@/lib/sdk/runs/run";
import { type ModelTurn, observationOf, textOf } from "./turn";

/** `unrecorded` lets a tool pass unguarded, such as one that the model's provider runs. */
export type Declaration = Effect | ToolOptions | "unrecorded";

export interface AdapterOptions<Name extends string = string> {
  effects: Record<Name, Declaration>;
  /**
   * Where a resumed agent starts: at its `prompt` again (the default), at the conversation that each turn's
   * `checkpoint` keeps as `run.cursor`, or at a state that the `framework` keeps itself.
   */
  resumeFrom?: "prompt" | "checkpoint" | "framework";
}

export type ToolCall = CallArguments & { tool: string; turn: ModelTurn };

/** What every adapter does between its framework and `run.call`. */
export class Bridge {
  private readonly observations = new WeakMap<ModelTurn, Promise<unknown>>();
  private readonly heard = new Set<string>();

  constructor(
    private readonly run: Run,
    private readonly options: AdapterOptions,
  ) {
    if (!options?.effects) throw misuse('An adapter needs effects, such as { search: "read", charge: "once" }.');
    if (!["prompt", "checkpoint", "framework", undefined].includes(options.resumeFrom)) {
      throw misuse('resumeFrom must be "prompt", "checkpoint" or "framework".');
    }
  }

  declares(tool: string): boolean {
    return Object.hasOwn(this.options.effects, tool);
  }

  /** Whether a call would run again after a crash, were the framework's saved state a turn behind. */
  get reliesOnSavedState(): boolean {
    const isRepeatable = (declared: Declaration): boolean =>
      typeof declared === "string"
        ? declared === "repeatable"
        : declared.effect === "repeatable" && declared.keyed !== false;
    return this.options.resumeFrom === "framework" && Object.values(this.options.effects).some(isRepeatable);
  }

  /** Undefined for a tool that is to pass unrecorded. */
  optionsOf(tool: string): ToolOptions | undefined {
    if (!this.declares(tool)) {
      throw misuse(
        `The tool ${tool} has no effect. Add it to effects as "read", "once", "repeatable" or "unrecorded".`,
      );
    }
    const declared = this.options.effects[tool] as Declaration;
    if (declared === "unrecorded") return undefined;
    const options = typeof declared === "string" ? { effect: declared } : declared;
    checkCall({ ...options, tool });
    return options;
  }

  /** What an adapter cannot stand in front of passes only if its user has said so. */
  requireUnrecorded(name: string, why: string): void {
    if (this.declares(name) && this.options.effects[name] === "unrecorded") return;
    throw misuse(`${name} cannot be guarded: ${why}. To let it pass, add it to effects as "unrecorded".`);
  }

  /** Frameworks hand a tool's error to the model, so whatever is thrown here also stops the run. */
  async stopping<Value>(work: () => Promise<Value>): Promise<Value> {
    try {
      this.run.throwIfStopped();
      return await work();
    } catch (error) {
      this.run.stop(error);
      throw error;
    }
  }

  /** An outcome is for the model. A throw ends the agent's loop. */
  call<Result>({ turn, ...call }: ToolCall, executor: Executor<Result>): Promise<CallOutcome<Result>> {
    return this.stopping(async () => {
      const options = this.optionsOf(call.tool) as ToolOptions<unknown, Result>;
      if (!this.observations.has(turn)) this.observations.set(turn, this.begin(turn));
      const observation = await this.observations.get(turn);
      const outcome = await this.run.call({ ...options, ...call, observation }, (context) =>
        runningCall.run(context, executor, context),
      );
      // Told of the doubt, a model might reword its arguments and so repeat the effect.
      if (outcome.status === "in_doubt") throw outcome.error;
      return outcome;
    });
  }

  /** Marks a place from which a resumed agent goes on. Repeatable calls before it are not replayed. */
  async checkpoint(cursor?: unknown): Promise<void> {
    const { resumeFrom = "prompt" } = this.options;
    const isDue = resumeFrom !== "prompt" && !this.run.replanDue;
    if (isDue) await this.run.checkpoint(resumeFrom === "checkpoint" ? cursor : undefined);
  }

  private async begin({ prompt, cursor }: ModelTurn): Promise<unknown> {
    for (const { role, content } of prompt) {
      if (role !== "user" && role !== "system") continue;
      const text = textOf(content);
      if (text && !this.heard.has(text)) this.run.message(role, text);
      this.heard.add(text);
    }
    if (cursor !== undefined) await this.checkpoint(cursor);
    return observationOf(prompt);
  }
}
