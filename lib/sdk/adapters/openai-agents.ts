import { Runner, RunState } from "@openai/agents";
import type { Run } from "@/lib/sdk/runs/run";
import { type AdapterOptions, Bridge } from "./bridge/bridge";
import { beforeTheLastReply, saidIn } from "./openai/items";
import { type Loop, loops, observingFilter } from "./openai/loop";

export { asTool } from "./openai/as-tool";
export { tool } from "./openai/tool";

export interface GuardOptions extends AdapterOptions {
  /** A new one with the framework's defaults, if none is given. */
  runner?: Runner;
}

/** Gives a `run` that takes the place of the runner's. The agents' tools must come from this module's `tool`. */
export function guard(run: Run, options: GuardOptions): Pick<Runner, "run"> {
  const bridge = new Bridge(run, options);
  const { runner = new Runner() } = options;
  const notices = new Map<string, string>();
  const keepsCursor = options.resumeFrom === "checkpoint";

  const runAgent = async (...[agent, input, given]: Parameters<Runner["run"]>): Promise<unknown> => {
    const filter = observingFilter(given?.callModelInputFilter ?? runner.config.callModelInputFilter);
    const history = input instanceof RunState ? beforeTheLastReply(input.history) : undefined;
    const interrupted = history && { prompt: history.map(saidIn), cursor: keepsCursor ? history : undefined };
    const loop: Loop = { bridge, keepsCursor, notices, turns: new Map(), interrupted };
    // A session is saved when the runner returns, not after each turn, so a killed agent comes back to this place.
    if (options.resumeFrom === "framework") await bridge.stopping(() => bridge.checkpoint());
    return loops
      .run(loop, () => runner.run(agent, input, { ...given, callModelInputFilter: filter } as never))
      .finally(() => run.throwIfStopped());
  };
  return { run: runAgent as Runner["run"] };
}
