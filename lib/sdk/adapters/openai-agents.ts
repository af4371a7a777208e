import { type CallModelInputFilter, Runner, RunState } from "@openai/agents";
import type { Run } from "@/lib/sdk/runs/run";
import { type AdapterOptions, Bridge } from "./bridge/bridge";
import { beforeTheLastReply, saidIn } from "./openai/items";
import { type Loop, loops, observe } from "./openai/loop";

export { tool } from "./openai/tool";
export { observe };

export interface GuardOptions extends AdapterOptions {
  /** A new one with the framework's defaults, if none is given. */
  runner?: Runner;
}

/** Gives a `run` that takes the place of the runner's. The agents' tools must come from this module's `tool`. */
export function guard(run: Run, options: GuardOptions): Pick<Runner, "run"> {
  const bridge = new Bridge(run, options);
  const { runner = new Runner() } = options;
  const notices = new Map<string, string>();

  const runAgent = (...[agent, input, given]: Parameters<Runner["run"]>): Promise<unknown> => {
    const own = given?.callModelInputFilter ?? runner.config.callModelInputFilter;
    const filter: CallModelInputFilter = async (turn) =>
      observe({ ...turn, modelData: own ? await own(turn) : turn.modelData });
    // This filter changes no item in place, so it needs no copies.
    filter.preserveInputIdentity = own ? own.preserveInputIdentity : true;
    const cursor = input instanceof RunState ? beforeTheLastReply(input.history) : undefined;
    const loop: Loop = {
      bridge,
      notices,
      turns: new Map(),
      interrupted: cursor && { prompt: cursor.map(saidIn), cursor },
    };
    return loops
      .run(loop, () => runner.run(agent, input, { ...given, callModelInputFilter: filter } as never))
      .finally(() => run.throwIfStopped());
  };
  return { run: runAgent as Runner["run"] };
}
