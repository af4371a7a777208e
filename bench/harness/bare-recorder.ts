import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { httpTransport } from "@/lib/sdk/wire/transport";
import { packageRoot } from "@/lib/server/settings";
import type { Runner } from "./dbos";
import { milliseconds } from "./section";

/** One request and one insert a step, with no key, check, hash or index. It shows what the round trip alone costs. */
export async function withBareRecorder<Value>(
  databaseUrl: string,
  use: (run: Runner) => Promise<Value>,
): Promise<Value> {
  const server = fork(join(packageRoot(), "bench/harness/bare-server.ts"), [databaseUrl]);
  try {
    const [port] = await once(server, "message");
    const send = httpTransport(new URL(`http://127.0.0.1:${port}`), "none");
    return await use(async (steps) => {
      const delays: number[] = [];
      for (const step of steps) delays.push(await milliseconds(() => send("POST", "/", JSON.stringify(step))));
      return delays;
    });
  } finally {
    server.kill();
  }
}
