import type { Digest } from "@/lib/core/crypto";
import type { IntentlogError } from "@/lib/core/errors";
import { TimeoutError, ToolFailure } from "@/lib/sdk/errors";
import type { Journal } from "@/lib/sdk/runs/journal";
import { toContent } from "@/lib/sdk/values/content";
import type { CallOutcome, Cost, Executor, ToolOptions } from "./call";

/** A step that is about to be recorded, or has been. */
export interface Attempt<Result> {
  journal: Journal;
  tool: string;
  options: ToolOptions<unknown, Result>;
  args: unknown;
  step: number;
  key: Digest | undefined;
  timeoutMs: number | undefined;
  /** The run's. */
  signal: AbortSignal;
  /** Holds a function that aborts each running tool. */
  running: Set<(reason: unknown) => void>;
}

type Ended<Result> = Extract<CallOutcome<Result>, { status: "ok" | "error" | "unknown" | "not_happened" }>;

function statusOf(error: unknown, isWrite: boolean): "error" | "unknown" | "not_happened" {
  if (!isWrite) return "error";
  if (!(error instanceof ToolFailure)) return "unknown";
  return error.retryable ? "not_happened" : "error";
}

function warnOfCost(step: number, error: unknown): void {
  process.emitWarning(`The cost of step ${step} is not recorded: ${(error as Error)?.message}`, "IntentlogWarning");
}

function costOf<Result>({ options, step }: Attempt<Result>, ended: Ended<Result>): Cost | undefined {
  try {
    const cost = ended.status === "ok" ? options.cost?.(ended.value) : undefined;
    return cost === undefined ? undefined : JSON.parse(JSON.stringify(cost));
  } catch (error) {
    return void warnOfCost(step, error);
  }
}

/** Never rejects: the tool has run, so its caller gets the outcome whatever becomes of the record. */
function record<Result>(attempt: Attempt<Result>, ended: Ended<Result>, cost?: Cost): Promise<unknown> | undefined {
  const { journal, step, options } = attempt;
  const event = journal.stamp({
    type: "step.result",
    step,
    status: ended.status,
    result: toContent(ended.status === "ok" ? ended.value : ended.error),
    halfLifeSeconds: options.halfLifeSeconds,
    cost,
  });
  const refused = (error: IntentlogError): unknown => {
    if (cost !== undefined && error.code === "invalid_request") {
      warnOfCost(step, error);
      return record(attempt, ended);
    }
    // After an outage the result is still queued. After a refusal it is lost, and the run must not go on without it.
    return error.code === "unavailable" || journal.stop(error);
  };
  if (options.effect === "read") return void journal.post(event, "result", refused);
  return journal.send(event, "result").catch(refused);
}

/** Runs the tool and records how it ended. A write's result is awaited; a read's rides with the next request. */
export function execute<Result>(
  attempt: Attempt<Result>,
  executor: Executor<Result>,
  spentMs: number,
): Promise<Ended<Result>> {
  const { journal, tool, step, key, timeoutMs, running } = attempt;
  return new Promise((resolve) => {
    let controller: AbortController | undefined;
    const abortable = (): AbortController => {
      controller ??= new AbortController();
      return controller;
    };
    const abort = (reason: unknown): void => abortable().abort(reason);
    const fail = (error: unknown): Promise<void> =>
      finish({ status: statusOf(error, attempt.options.effect !== "read"), error, step, replayed: false });

    // This runs a second time when a tool ends after its time-out, and that late result settles the doubt.
    async function finish(ended: Ended<Result>): Promise<void> {
      cancelTimeout?.();
      running.delete(abort);
      await record(attempt, ended, costOf(attempt, ended));
      resolve(ended);
    }

    const cancelTimeout =
      timeoutMs === undefined
        ? undefined
        : journal.link.clock.after(timeoutMs - spentMs, () => {
            const error = new TimeoutError(`${tool} did not finish in ${timeoutMs / 1000} s.`);
            void fail(error);
            abort(error);
          });
    running.add(abort);
    const context = {
      step,
      key,
      get signal(): AbortSignal {
        return abortable().signal;
      },
    };
    new Promise<Result>((started) => started(executor(context))).then(
      (value) => finish({ status: "ok", value, step, replayed: false }),
      fail,
    );
  });
}
