import { randomUUID } from "node:crypto";
import {
  type EndReason,
  FencedError,
  type Intentlog,
  NotResumedError,
  type Run,
  type RunOptions,
  RunStoppedError,
} from "@/lib/sdk";

/** The proxy's run. It opens at the first tool call, so a client that only lists tools leaves no empty run. */
export class HeldRun {
  private opening: Promise<Run> | undefined;
  private readonly options: RunOptions;

  constructor(
    private readonly log: Intentlog,
    options: RunOptions,
  ) {
    this.options = { ...options, runId: options.runId ?? `mcp-${randomUUID()}` };
  }

  /** After a halt or a failure to open, the next call asks the gate. A fenced proxy never takes the run back. */
  async use<Value>(work: (run: Run) => Promise<Value>): Promise<Value> {
    this.opening ??= this.open();
    const { opening } = this;
    let run: Run | undefined;
    try {
      run = await opening;
      return await work(run);
    } catch (error) {
      const mayReturn = !run || (error instanceof RunStoppedError && !(error instanceof FencedError));
      if (mayReturn && this.opening === opening) this.opening = undefined;
      throw error;
    }
  }

  /** Without a reason the run stays open, as does one that was halted or fenced. */
  async leave(reason?: EndReason): Promise<void> {
    const run = await this.opening?.catch(() => undefined);
    await (reason ? run?.end(reason) : undefined)?.catch((error: unknown) => {
      if (!(error instanceof RunStoppedError)) throw error;
    });
    await this.log.flush();
  }

  private async open(): Promise<Run> {
    let entry = await this.log.open(this.options);
    if (entry.status === "refused") entry = await entry.replan();
    if (entry.status !== "ready") throw new NotResumedError(entry);
    const { run } = entry;
    const dropped = run.resumed?.refetch.map(({ step }) => step);
    if (run.replanDue) await run.replan({ reason: "The MCP proxy holds no plan.", cursor: undefined, dropped });
    return run;
  }
}
