import type { Content } from "@/lib/core/events/fields";
import type { EffectView } from "@/lib/core/resume/api";
import type { GateReason } from "@/lib/core/resume/verdict";
import type { Awaitable, Call, CallOptions, CallOutcome, Executor, ToolOptions } from "@/lib/sdk/calls/call";
import { checkCall } from "@/lib/sdk/calls/checks";
import { Guard, type GuardSetup } from "@/lib/sdk/calls/guard";
import { type Tool, type ToolFunction, wrapTool } from "@/lib/sdk/calls/tool";
import { misuse } from "@/lib/sdk/errors";
import { toContent } from "@/lib/sdk/values/content";
import { sealEnvelope } from "./envelope";
import { Intent, type IntentFields } from "./intent";
import { type Journal, type NewEvent, type Stamped, together } from "./journal";
import { type ResumeOptions, schemaVersionOf } from "./options";
import { perform } from "./perform";
import type { EndReason } from "./termination";
import { Turn } from "./turn";

/** What a resume hands over, besides the intent and the cursor. */
export interface Resumed {
  reasons: GateReason[];
  effects: EffectView[];
  /** Stale reads. Make each again, or drop it in the replan. */
  refetch: { step: number; tool: string; args: unknown; argsText?: string }[];
  /** The last checkpoint, even one whose schema this code does not read. */
  checkpoint: { schemaVersion: string; cursor: unknown } | null;
}

export interface RunSetup<Cursor> extends Omit<GuardSetup, "policy" | "signal"> {
  options: Omit<ResumeOptions, "runId">;
  intent: IntentFields;
  cursor?: Cursor;
  resumed?: Resumed;
}

/** One worker's hold on a run. */
export class Run<Cursor = unknown> {
  readonly id: string;
  /** The run's page is `/runs/REF`. */
  readonly ref: string;
  readonly intent: Intent;
  /** Where the last worker's checkpoint left off. Undefined means from the start. */
  readonly cursor: Cursor | undefined;
  readonly resumed: Resumed | undefined;
  private readonly journal: Journal;
  private readonly guard: Guard;
  private readonly controller = new AbortController();
  private observation: Content | undefined;
  private cursorOf: (() => Cursor) | undefined;
  private readonly turn = new Turn();
  private ending: Promise<void> | undefined;
  private lastEvent: Stamped | undefined;
  private stopped: { error: unknown } | undefined;

  constructor(private readonly setup: RunSetup<Cursor>) {
    const { policy, reconcile, maxSteps } = setup.options;
    ({ journal: this.journal, ref: this.ref, cursor: this.cursor, resumed: this.resumed } = setup);
    this.id = this.journal.runId;
    this.guard = new Guard({ ...setup, policy, reconcile, maxSteps, signal: this.signal });
    this.intent = new Intent(setup.intent, this.journal.note.bind(this.journal), () => this.guard.lastStep);
  }

  /** Aborts when `perform` times out or is cancelled. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  get replanDue(): boolean {
    return this.guard.owesReplan;
  }

  /** Gives everything that is new to the model since its last turn. It holds for each call until the next. */
  observe(observation: unknown): void {
    this.observation = toContent(observation);
    this.turn.next();
  }

  message(role: "system" | "user" | "assistant", content: unknown): void {
    this.journal.note({ type: "message", role, content: toContent(content) });
  }

  tool<Args = void, Result = unknown>(
    tool: string,
    options: ToolOptions<NoInfer<Args>, Result>,
    run: ToolFunction<Args, Result>,
  ): Tool<Args, Result> {
    checkCall({ ...options, tool });
    if (typeof run !== "function") throw misuse("run.tool takes a name, { effect } and a function.");
    return wrapTool((args: Args, given?: CallOptions) =>
      this.call<Args, Result>(
        { ...options, name: given?.name, observation: given?.observation, tool, args },
        (context) => run(args, context),
      ),
    );
  }

  /** One guarded call, for an adapter or a proxy. */
  async call<Args, Result>(call: Call<Args, Result>, executor: Executor<Result>): Promise<CallOutcome<Result>> {
    this.throwIfStopped();
    const observation = call.observation === undefined ? this.observation : toContent(call.observation);
    if (!observation) throw misuse("Call run.observe() with what the model saw before its first tool call.");
    const isDue = this.turn.enter(call.observation) && this.cursorOf && !this.replanDue;
    try {
      if (isDue) this.journal.post(this.journal.stamp(this.checkpointEvent(this.cursorOf?.())), "intent");
      return await this.guard.call(call as Call<unknown, Result>, observation, executor);
    } finally {
      this.turn.leave();
    }
  }

  /** `workingSet` lists the steps whose results the cursor rests on. By default that is the latest of each read. */
  async checkpoint(cursor: Cursor, { workingSet }: { workingSet?: number[] } = {}): Promise<void> {
    await this.send(this.checkpointEvent(cursor, workingSet));
  }

  /** Checkpoints between steps from now on, in the request that records the next step. */
  checkpointEachStep(cursorOf: () => Cursor): void {
    this.cursorOf = cursorOf;
  }

  /** Records a new plan and its checkpoint together. `dropped` lists stale steps that were not read again. */
  async replan(plan: { reason: string; cursor: Cursor; dropped?: number[] }): Promise<void> {
    const { reason, cursor, dropped } = plan;
    await this.send({ type: "replan", reason: toContent(reason), dropped }, this.checkpointEvent(cursor));
    this.guard.owesReplan = false;
  }

  /** Runs the agent, and ends the run as it returns or throws. */
  perform<Value>(agent: (run: this) => Awaitable<Value>): Promise<Value> {
    const abort = (reason: unknown): void => {
      this.controller.abort(reason);
      for (const abortTool of this.guard.running) abortTool(reason);
    };
    const { clock } = this.journal.link;
    const end = this.end.bind(this);
    const act = async (): Promise<Value> => agent(this);
    return perform({ clock, limits: this.setup.options, abort, end, flush: () => this.flush() }, () =>
      act().finally(() => {
        if (this.stopped) throw this.stopped.error;
      }),
    );
  }

  /** For a loop that swallows or wraps errors: later calls throw this one, and so does `perform` when the agent ends. */
  stop(error: unknown): void {
    this.stopped ??= { error };
  }

  /** Throws if this worker already knows that it may take no further step. */
  throwIfStopped(): void {
    if (this.stopped) throw this.stopped.error;
    this.journal.throwIfStopped();
  }

  /** Seals the run. A worker that was fenced or halted gets that error instead, and the run stays open. */
  end(reason: EndReason = "completed"): Promise<void> {
    this.ending ??= this.seal(reason).catch((error: unknown) => {
      this.ending = undefined;
      throw error;
    });
    return this.ending;
  }

  /** Resolves once everything recorded so far is durable. */
  async flush(): Promise<void> {
    await this.journal.flush();
    this.journal.throwIfRefused();
  }

  private async seal(reason: EndReason): Promise<void> {
    this.journal.close();
    // A step that is still queued may be about to hear that the run is halted.
    await this.journal.flush();
    this.journal.throwIfRefused();
    // A second try after an outage sends the same event, since the first may have arrived.
    this.lastEvent ??= this.journal.stamp({ type: "run.ended", reason, steps: this.guard.lastStep });
    await this.journal.send(this.lastEvent, "request");
  }

  private checkpointEvent(cursor: unknown, workingSet?: number[]): NewEvent {
    const { options, repeats } = this.setup;
    return {
      type: "checkpoint",
      schemaVersion: schemaVersionOf(options),
      ...this.intent.fields(),
      cursor: sealEnvelope(cursor, repeats.marks()),
      workingSet,
    };
  }

  private async send(...events: NewEvent[]): Promise<void> {
    // Queued at once where there is room, so that a later change of intent cannot get ahead of a checkpoint.
    const room = this.journal.room();
    if (room) await room;
    this.journal.throwIfStopped();
    await this.journal.send(together(events.map((event) => this.journal.stamp(event))), "request");
  }
}
