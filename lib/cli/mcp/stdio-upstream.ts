import { once } from "node:events";
import type { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import spawn from "cross-spawn";
import { ToolFailure } from "@/lib/sdk";
import { linesOf } from "./lines";
import { GRACE_MS, type OpenUpstream } from "./upstream";

/** With the key, the server that is being audited could write its own record. */
function withoutOurSettings(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const key = env.INTENTLOG_API_KEY?.trim();
  const isOurs = (name: string, value = ""): boolean => /^INTENTLOG_/i.test(name) || (!!key && value.includes(key));
  return Object.fromEntries(Object.entries(env).filter((entry) => !isOurs(...entry))) as NodeJS.ProcessEnv;
}

export const stdioUpstream =
  (program: string, args: string[]): OpenUpstream =>
  (receive) => {
    const child = spawn(program, args, { env: withoutOurSettings(process.env), stdio: ["pipe", "pipe", "inherit"] });
    // A broken pipe is reported to the write that met it.
    child.stdin?.on("error", () => {});
    const read = async (): Promise<void> => {
      for await (const line of linesOf(child.stdout as Readable)) receive(line);
    };
    const exit = once(child, "exit");
    const ended = Promise.all([exit, read()]).then(([[code, signal]]) => {
      throw new Error(`The MCP server stopped (${signal ?? `exit code ${code}`}).`);
    });
    const isGone = Promise.allSettled([exit, ended]).then(() => true);

    return {
      ended,
      send: ({ text }) =>
        new Promise((resolve, reject) => {
          child.stdin?.write(`${text}\n`, (error) =>
            error ? reject(new ToolFailure("The MCP server is not running.", { retryable: true })) : resolve(),
          );
        }),
      async close() {
        child.stdin?.end();
        for (const signal of ["SIGTERM", "SIGKILL"] as const) {
          if (await Promise.race([isGone, setTimeout(GRACE_MS, false)])) return;
          child.kill(signal);
        }
      },
    };
  };
