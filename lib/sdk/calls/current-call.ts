import { AsyncLocalStorage } from "node:async_hooks";
import { misuse } from "@/lib/sdk/errors";
import type { ToolContext } from "./call";

export const runningCall = new AsyncLocalStorage<ToolContext>();

/** Inside a tool that an adapter runs, gives what the framework has no place for: the key, the step and the signal. */
export function currentCall(): ToolContext {
  const context = runningCall.getStore();
  if (!context) throw misuse("currentCall() works only inside a tool that an adapter runs.");
  return context;
}
