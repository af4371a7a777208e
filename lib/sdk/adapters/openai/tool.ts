import { type FunctionTool, tool as plainTool, type RunContext } from "@openai/agents";
import { failureText, noticeOf } from "@/lib/sdk/adapters/bridge/notice";
import { misuse } from "@/lib/sdk/errors";
import { currentLoop, guardedInvokes } from "./loop";

interface Definition {
  name?: string;
  outputSchema?: unknown;
  execute(args: unknown, context?: RunContext, details?: Parameters<FunctionTool["invoke"]>[2]): unknown;
}

async function guarded(
  name: string,
  definition: Definition,
  ...[args, context, details]: Parameters<Definition["execute"]>
): Promise<unknown> {
  const { bridge, turns, interrupted, notices } = currentLoop();
  const callId = details?.toolCall?.callId ?? "";
  notices.delete(callId);
  const turn = await bridge.stopping(async () => {
    const found = turns.get(name) ?? interrupted;
    if (found) return bridge.optionsOf(name) && found;
    throw misuse(`Make the inner agent that has ${name} a tool with asTool from intentlog/sdk/openai-agents.`);
  });
  if (!turn) return definition.execute(args, context, details);

  const outcome = await bridge.call({ tool: name, args, argsText: details?.toolCall?.arguments, turn }, (call) => {
    const signal = details?.signal ? AbortSignal.any([call.signal, details.signal]) : call.signal;
    // The framework hangs private state on the object itself, so a copy would lose it.
    return definition.execute(args, context, Object.assign(details ?? {}, { signal }));
  });
  const isRefusal = outcome.status === "denied" || outcome.status === "gone";
  if (isRefusal && !definition.outputSchema) return failureText(outcome);
  const notice = noticeOf(outcome);
  if (notice) notices.set(callId, notice);
  if (outcome.status === "ok") return outcome.value;
  throw outcome.error;
}

/**
 * Takes the place of the framework's `tool`. A finished tool cannot be wrapped instead: it turns a throw into
 * ordinary text, so a failed write would be recorded, and replayed, as done.
 */
export const tool = ((definition: Definition) => {
  const made: ReturnType<typeof plainTool> = plainTool({
    ...definition,
    name: definition.name ?? definition.execute.name,
    execute: (...call: Parameters<Definition["execute"]>) => guarded(made.name, definition, ...call),
  } as never);
  guardedInvokes.add(made.invoke);
  return made;
}) as typeof plainTool;
