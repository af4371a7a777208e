import { types } from "node:util";
import type { JSONValue, Tool, ToolExecutionOptions } from "ai";
import type { Bridge } from "@/lib/sdk/adapters/bridge/bridge";
import { asText, failureText, noticeOf, withNotice } from "@/lib/sdk/adapters/bridge/notice";
import type { Transcript } from "./transcript";

type ModelOutput = Awaited<ReturnType<Required<Tool>["toModelOutput"]>>;
type Report = (value: unknown) => void;

/** The last value of a tool that streams is its result. */
async function resultOf(returned: unknown, report?: Report): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(returned))) return returned;
  let last: unknown;
  for await (last of returned as AsyncIterable<unknown>) report?.(last);
  return last;
}

const plainOutput = (output: unknown): ModelOutput =>
  typeof output === "string" ? { type: "text", value: output } : { type: "json", value: (output ?? null) as JSONValue };

function annotated(output: ModelOutput, notice: string | undefined): ModelOutput {
  if (!notice || !("value" in output)) return output;
  if (output.type === "content") return { ...output, value: [{ type: "text", text: notice }, ...output.value] };
  return {
    type: output.type.startsWith("error") ? "error-text" : "text",
    value: withNotice(notice, asText(output.value)),
  };
}

export function guardTool(bridge: Bridge, transcript: Transcript, name: string, tool: Tool): Tool {
  const { execute } = tool;
  if (!execute) {
    bridge.requireUnrecorded(name, "it has no execute");
    return tool;
  }
  /** By call id. A replay keeps the result's type for the program, and only the model gets the notice. */
  const notices = new Map<string, string>();

  const call = async (args: unknown, options: ToolExecutionOptions, report?: Report): Promise<unknown> => {
    notices.delete(options.toolCallId);
    const written = await transcript.take(name, tool, options);
    const outcome = await bridge.call({ tool: name, args, ...written }, ({ signal }) => {
      const abortSignal = options.abortSignal ? AbortSignal.any([signal, options.abortSignal]) : signal;
      return resultOf(execute.call(tool, args, { ...options, abortSignal }), report);
    });
    const notice = noticeOf(outcome);
    if (outcome.status !== "ok")
      throw notice ? new Error(failureText(outcome), { cause: outcome.error }) : outcome.error;
    if (notice) notices.set(options.toolCallId, notice);
    if (outcome.replayed) report?.(outcome.value);
    return outcome.value;
  };

  const stream = (args: unknown, options: ToolExecutionOptions): ReadableStream =>
    new ReadableStream({
      start(controller) {
        let isOpen = true;
        // A tool may go on yielding after its time-out.
        call(args, options, (value) => isOpen && controller.enqueue(value))
          .finally(() => {
            isOpen = false;
          })
          .then(() => controller.close())
          .catch((error: unknown) => controller.error(error));
      },
    });

  return {
    ...tool,
    execute: types.isGeneratorFunction(execute) ? stream : (args, options) => call(args, options),
    async toModelOutput(result) {
      const output = (await tool.toModelOutput?.(result)) ?? plainOutput(result.output);
      return annotated(output, notices.get(result.toolCallId));
    },
  } as Tool;
}
