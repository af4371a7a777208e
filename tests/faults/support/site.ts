import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, vi } from "vitest";
import type { Db } from "@/db/database";
import { openDatabase } from "@/lib/main/open-context";
import { readSettings } from "@/lib/server/settings";
import { ADMIN_PASSWORD, INIT, launch, ROOT, SERVE, whenServing } from "@/tests/support/cli";
import { type Cluster, scratchFolder, startCluster } from "./cluster";

export const DATABASES = ["embedded", "Postgres"] as const;
export const METRICS_TOKEN = "for the tests";

const BUILT = [process.execPath, join(ROOT, "bin/intentlog.js")];

export const eventually = <Value>(check: () => Value | Promise<Value>) =>
  vi.waitFor(check, { timeout: 45_000, interval: 50 });

/** One data directory, and the built command line and server on it. */
export function siteAt(dataDir: string, extraEnv: Record<string, string | undefined> = {}, cluster?: Cluster) {
  const site = {
    dataDir,
    cluster: cluster!,
    databaseFolder: cluster?.folder ?? join(dataDir, "database"),
    env: {
      INTENTLOG_DATA_DIR: dataDir,
      DATABASE_URL: cluster?.url,
      INTENTLOG_METRICS_TOKEN: METRICS_TOKEN,
      ...extraEnv,
    } as Record<string, string | undefined>,
    apiKey: "",
    server: undefined as unknown as Awaited<ReturnType<typeof whenServing>>,
    launch: (args: string[]) => launch([...BUILT, ...args], { ...site.env, ...ADMIN_PASSWORD }),
    launchServer: () => site.launch(SERVE),
    async start() {
      site.server = await whenServing(site.launchServer());
    },
    kill: () => site.server.stop("SIGKILL"),
    /** Runs a command that has to succeed. */
    async command(...args: string[]) {
      const { code, stdout, stderr } = await site.launch([...args, "--json"]).ended;
      expect(code, stdout + stderr).toBe(0);
      return JSON.parse(stdout);
    },
    async setUp() {
      await site.start();
      site.apiKey = (await site.command(...INIT)).apiKey;
      return site;
    },
    fetch: (path: string, body?: object, secret: string = site.apiKey): Promise<Response> =>
      fetch(site.server.url + (path.startsWith("/api/") ? path : `/api/v1${path}`), {
        method: body ? "POST" : "GET",
        headers: { authorization: `Bearer ${secret}` },
        body: JSON.stringify(body),
      }),
    async ok(path: string, body?: object, secret?: string) {
      const response = await site.fetch(path, body, secret);
      const answer = await response.json();
      expect(response.status, answer.detail).toBe(200);
      return answer;
    },
    operatorToken: () => JSON.parse(readFileSync(join(dataDir, "server.json"), "utf8")).operatorToken,
    record: async (events: object[]): Promise<string> => (await site.ok("/events", { events })).runs[0].ref,
    async metric(name: string) {
      const lines = (await (await site.fetch("/api/metrics", undefined, METRICS_TOKEN)).text()).split("\n");
      return Number(
        lines
          .find((line) => line.startsWith(`intentlog_${name} `))
          ?.split(" ")
          .at(-1),
      );
    },
    /** On the embedded database, no server may be running. */
    async inDatabase<Result>(work: (db: Db) => Promise<Result>) {
      const db = await openDatabase(readSettings(site.env));
      return work(db).finally(() => db.close());
    },
  };
  return site;
}

export type Site = ReturnType<typeof siteAt>;

export async function emptySite(database: (typeof DATABASES)[number], env = {}, parent?: string) {
  const dataDir = scratchFolder(parent);
  if (database === "Postgres") return siteAt(dataDir, env, await startCluster({ parent }));
  cpSync(inject("emptyCluster"), join(dataDir, "database"), { recursive: true });
  return siteAt(dataDir, env);
}
