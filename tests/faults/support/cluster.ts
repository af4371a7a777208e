import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import postgres from "postgres";
import { onTestFinished } from "vitest";

const INSTALLED = "/usr/lib/postgresql";

export const IS_ROOT = process.getuid?.() === 0;

/** Runs one of Postgres's programs, which refuse to run as root. */
function run(program: string, ...args: string[]) {
  const newest = Math.max(...readdirSync(INSTALLED).map(Number));
  const command = [...(IS_ROOT ? ["runuser", "-u", "postgres", "--"] : []), `${INSTALLED}/${newest}/bin/${program}`];
  return promisify(execFile)(command[0], [...command.slice(1), ...args], { cwd: "/" });
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export function scratchFolder(parent = tmpdir()) {
  const folder = mkdtempSync(join(parent, "intentlog-faults-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A Postgres server of this test's own: a new one, or a streaming replica of another. It goes when the test ends. */
export async function startCluster({ replicaOf, parent }: { replicaOf?: { url: string }; parent?: string } = {}) {
  const home = scratchFolder(parent);
  if (IS_ROOT) execFileSync("chown", ["postgres", home]);
  const folder = join(home, "data");
  const log = join(scratchFolder(), "log");
  chmodSync(join(log, ".."), 0o777);
  const port = await freePort();
  if (replicaOf) await run("pg_basebackup", "-D", folder, "-d", replicaOf.url, "-R", "--checkpoint=fast", "--no-sync");
  else await run("initdb", "-D", folder, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");

  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  const settings = `-p ${port} -c unix_socket_directories= -c listen_addresses=127.0.0.1 -c wal_keep_size=64MB`;
  let frozen: number[] = [];
  const cluster = {
    url,
    folder,
    start: () => run("pg_ctl", "start", "--wait", "-D", folder, "-l", log, "-o", settings),
    /** `immediate` is a crash: it recovers from its log at the next start. */
    stop: (mode: "fast" | "immediate") => run("pg_ctl", "stop", "--wait", "-D", folder, "--mode", mode),
    isRunning: () => run("pg_ctl", "status", "-D", folder).then(Boolean, () => false),
    /** Its connections stay open and nothing answers, as when its host drops off the network. */
    freeze() {
      const postmaster = Number.parseInt(readFileSync(join(folder, "postmaster.pid"), "utf8"), 10);
      process.kill(postmaster, "SIGSTOP");
      const children = readFileSync(`/proc/${postmaster}/task/${postmaster}/children`, "utf8").match(/\d+/g) ?? [];
      frozen = [postmaster, ...children.map(Number)];
      for (const pid of frozen) process.kill(pid, "SIGSTOP");
    },
    thaw() {
      for (const pid of frozen.splice(0).reverse()) process.kill(pid, "SIGCONT");
    },
    async rows(query: string): Promise<any[]> {
      const sql = postgres(url, { onnotice: () => {} });
      return [...(await sql.unsafe(query).finally(() => sql.end()))];
    },
  };
  onTestFinished(async () => {
    cluster.thaw();
    if (await cluster.isRunning()) await cluster.stop("immediate");
  });
  await cluster.start();
  return cluster;
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>;
