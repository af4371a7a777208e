import { type LanguageModel, type ToolSet, wrapLanguageModel } from "ai";
import { misuse } from "@/lib/sdk/errors";
import type { Run } from "@/lib/sdk/runs/run";
import { guardTool } from "./ai-sdk/guard-tool";
import { Transcript } from "./ai-sdk/transcript";
import { type AdapterOptions, Bridge } from "./bridge/bridge";

type Model = Extract<LanguageModel, { specificationVersion: "v3" }>;

export interface GuardOptions<Tools extends ToolSet> extends AdapterOptions<NoInfer<keyof Tools & string>> {
  model: Model;
  tools: Tools;
}

/** Gives the `model` and `tools` to spread into `generateText`, `streamText` or a `ToolLoopAgent`. */
export function guard<Tools extends ToolSet>(run: Run, options: GuardOptions<Tools>): { model: Model; tools: Tools } {
  const bridge = new Bridge(run, options);
  if (typeof options.model !== "object") throw misuse('Pass the model as an object, such as gateway("NAME").');
  const transcript = new Transcript(() => run.throwIfStopped());
  const tools = Object.entries(options.tools).map(([name, tool]) => [
    name,
    bridge.optionsOf(name) ? guardTool(bridge, transcript, name, tool) : tool,
  ]);
  return {
    model: wrapLanguageModel({ model: options.model, middleware: transcript.middleware }),
    tools: Object.fromEntries(tools),
  };
}
