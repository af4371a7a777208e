import type { Readable } from "node:stream";
import { IntentlogError } from "@/lib/core/errors";
import { formatBytes, LIMITS } from "@/lib/core/limits";

/** Not `readline`, which has no limit and also ends a line at characters that JSON may hold. */
export async function* linesOf(input: Readable): AsyncGenerator<string> {
  let open = "";
  for await (const chunk of input.setEncoding("utf8")) {
    const lines = (chunk as string).split("\n");
    lines[0] = open + lines[0];
    open = lines.pop() as string;
    for (const line of lines) if (line.trim()) yield line.trim();
    if (open.length > LIMITS.requestBytes) {
      throw new IntentlogError("too_large", `An MCP message is longer than ${formatBytes(LIMITS.requestBytes)}.`);
    }
  }
  if (open.trim()) yield open.trim();
}
