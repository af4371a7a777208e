import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { emptyStore } from "./database";

export const ROOT = join(import.meta.dirname, "../..");
export const CLI = [process.execPath, join(ROOT, "bin/intentlog.js")];
export const ADMIN_PASSWORD = { INTENTLOG_ADMIN_PASSWORD: "a long enough password" };
export const INIT = "init --email admin@example.com --content-days 30 --record-days 365 --rationale Tests".split(" ");

type Env = Record<string, string | undefined>;

/** Starts a program that is killed when the test ends. It inherits none of intentlog's settings. */
export function launch([program, ...args]: string[], env: Env, cwd = ROOT) {
  const child = spawn(program!, args, { cwd, env: { PATH: process.env.PATH, ...env } });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  const ended = once(child, "close").then(([code]) => ({ code: code as number | null, ...output }));
  const stop = (signal: Parameters<ChildProcess["kill"]>[0] = "SIGTERM") => {
    child.kill(signal);
    return ended;
  };
  onTestFinished(async () => void (await stop("SIGKILL")));
  return { child, output, ended, stop };
}

export const intentlog = (args: string[], env: Env) => launch([...CLI, ...args], env).ended;

/** Runs a command with `--json`. Standard output must be one JSON value. */
export async function intentlogJson(args: string[], env: Env): Promise<{ code: number | null; value: any }> {
  const { code, stdout, stderr } = await intentlog([...args, "--json"], env);
  expect(stdout, stderr).not.toBe("");
  return { code, value: JSON.parse(stdout) };
}

/** Waits for the answer of `serve --json`. */
export async function whenServing(server: ReturnType<typeof launch>) {
  const ended = await Promise.race([once(server.child.stdout, "data").then(() => undefined), server.ended]);
  const answer: { url: string; setUpUrl: string | null } = JSON.parse(server.output.stdout || "{}");
  if (ended || !answer.url) throw new Error(`The server did not start: ${JSON.stringify(server.output)}`);
  return { ...server, ...answer };
}

export const SERVE = ["serve", "--port", "0", "--no-dashboard", "--json"];

export const startServer = (env: Env) => whenServing(launch([...CLI, ...SERVE], env));

/** The settings of an empty store that is removed when the test ends. */
export async function storeForTest() {
  const { env, remove } = await emptyStore();
  onTestFinished(remove);
  return env;
}

export async function initialise(env: Env): Promise<string> {
  const { code, value } = await intentlogJson(INIT, { ...env, ...ADMIN_PASSWORD });
  expect({ code, value }).toMatchObject({ code: 0, value: { apiKey: expect.any(String) } });
  return value.apiKey;
}
