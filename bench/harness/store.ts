import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import postgres from "postgres";
import { type Client, clientOf } from "@/lib/cli/client/client";
import { overHttp } from "@/lib/cli/client/over-http";
import { newId } from "@/lib/server/crypto";
import { packageRoot } from "@/lib/server/settings";

const BIN = join(packageRoot(), "bin/intentlog.js");
/** Not `maxRSS`, which a process inherits from the one that started it. */
const PRINT_PEAK = `data:text/javascript,import fs from 'node:fs';
  process.on('exit', () => console.error(/VmHWM:\\s*(\\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1]))`;
const maxBuffer = 64 * 1024 * 1024;
export const ADMIN = { email: "admin@example.com", password: "a password for the benchmark" };

export interface Measured<Answer> {
  answer: Answer;
  ms: number;
  megabytes: number;
}

export interface Store {
  url: string;
  apiKey: string;
  api: Client;
  dataDir: string;
  /** Undefined for the embedded database. */
  databaseUrl: string | undefined;
  /** Runs a command on this store, and gives its JSON. */
  intentlog<Answer>(...args: string[]): Promise<Answer>;
  /** The same, with its time and the most memory that its process held. */
  measured<Answer>(...args: string[]): Promise<Measured<Answer>>;
  /** Restores a backup into an empty store of the same kind, which is removed afterwards. */
  restore<Answer>(file: string): Promise<Measured<Answer>>;
  serverPid: number;
  /** From starting the server until it was ready. */
  startMs: number;
  /** Stops the server, so that commands open the store themselves. */
  stop(): Promise<void>;
}

export async function askPostgres(url: string, statement: string): Promise<unknown> {
  const sql = postgres(url, { onnotice: () => {} });
  const [row] = await sql.unsafe(statement).finally(() => sql.end());
  return row && Object.values(row)[0];
}

export async function withStore<Value>(
  serverUrl: string | undefined,
  use: (store: Store) => Promise<Value>,
  { dashboard, keep }: { dashboard?: boolean; keep?: string } = {},
): Promise<Value> {
  const name = `intentlog_bench_${keep ?? newId()}`;
  const dataDir = join(tmpdir(), serverUrl ? name : `${name}_embedded`);
  const keyFile = join(dataDir, "api-key");
  const isNew = !existsSync(keyFile);
  if (serverUrl && isNew) await askPostgres(serverUrl, `create database ${name}`);
  const urlOf = (pathname: string): string | undefined =>
    serverUrl && Object.assign(new URL(serverUrl), { pathname }).href;
  const databaseUrl = urlOf(name);
  const settings = { INTENTLOG_DATA_DIR: dataDir, DATABASE_URL: databaseUrl, INTENTLOG_ADMIN_PASSWORD: ADMIN.password };
  const env = { ...process.env, ...settings };
  async function measuredIn<Answer>(env: NodeJS.ProcessEnv, args: string[]): Promise<Measured<Answer>> {
    const beganMs = performance.now();
    const command = ["--import", PRINT_PEAK, BIN, ...args, "--json"];
    const { stdout, stderr } = await promisify(execFile)(process.execPath, command, { env, maxBuffer });
    const megabytes = Number(stderr.trim().split("\n").at(-1)) / 1024;
    return { ms: performance.now() - beganMs, answer: JSON.parse(stdout), megabytes };
  }
  const measured = <Answer>(...args: string[]): Promise<Measured<Answer>> => measuredIn(env, args);
  async function restore<Answer>(file: string): Promise<Measured<Answer>> {
    const other = { INTENTLOG_DATA_DIR: `${dataDir}_restored`, DATABASE_URL: urlOf(`${name}_restored`) };
    if (serverUrl) await askPostgres(serverUrl, `create database ${name}_restored`);
    try {
      return await measuredIn({ ...env, ...other }, ["restore", file, "--reason", "Benchmark"]);
    } finally {
      rmSync(other.INTENTLOG_DATA_DIR, { recursive: true, force: true });
      if (serverUrl) await askPostgres(serverUrl, `drop database ${name}_restored with (force)`);
    }
  }
  const intentlog = async <Answer>(...args: string[]): Promise<Answer> => (await measured<Answer>(...args)).answer;

  const spawnedMs = performance.now();
  const serve = [BIN, "serve", "--port", "0", "--json", ...(dashboard ? [] : ["--no-dashboard"])];
  const server = spawn(process.execPath, serve, { env, stdio: ["ignore", "pipe", "pipe"] });
  // Its log, without the notices that Next prints.
  server.stderr.on("data", (text) => /^\{/.test(text) && process.stderr.write(text));
  const exited = once(server, "close");
  const stop = async (): Promise<void> => void (await Promise.all([exited, server.kill("SIGTERM")]));
  try {
    const [answer] = await Promise.race([once(server.stdout, "data"), exited.then(() => ["{}"])]);
    const startMs = performance.now() - spawnedMs;
    const { url } = JSON.parse(answer);
    if (!url) throw new Error(`The server did not start: ${answer}`);
    const retention = ["--content-days", "30", "--record-days", "365", "--rationale", "Benchmark"];
    if (isNew)
      writeFileSync(
        keyFile,
        (await intentlog<{ apiKey: string }>("init", "--email", ADMIN.email, ...retention)).apiKey,
      );
    const apiKey = readFileSync(keyFile, "utf8");
    return await use({
      url,
      apiKey,
      api: clientOf(overHttp(url, apiKey)),
      dataDir,
      databaseUrl,
      intentlog,
      measured,
      restore,
      serverPid: server.pid as number,
      startMs,
      stop,
    });
  } finally {
    server.kill("SIGKILL");
    await exited;
    if (!keep) rmSync(dataDir, { recursive: true });
    if (!keep && serverUrl) await askPostgres(serverUrl, `drop database ${name} with (force)`);
  }
}
