import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer, type Server } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { waitUntil } from "@/bench/harness/wait-until";
import type { Launch, Peer, RunningPeer } from "./peer";

export function findProgram({ program, setting }: Peer): string | undefined {
  const given = process.env[setting];
  if (given && !existsSync(given)) throw new Error(`${setting} names no file: ${given}`);
  const places = given ? [given] : (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, program));
  return places.map((place) => resolve(place)).find(existsSync);
}

/** Each port is held until all are chosen, so that no two are the same. */
async function launchOf(peer: Peer, folder: string): Promise<Launch> {
  const held: Server[] = [];
  const launch = await peer.launch(folder, async () => {
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    held.push(server);
    return `127.0.0.1:${(server.address() as AddressInfo).port}`;
  });
  await Promise.all(held.map((server) => once(server.close(), "close")));
  return launch;
}

/** Starts an installed peer on a new store, which is removed afterwards. */
export async function withPeer<Value>(peer: Peer, use: (running: RunningPeer) => Promise<Value>): Promise<Value> {
  const folder = mkdtempSync(join(tmpdir(), "intentlog-bench-peer-"));
  const { args, env, healthUrl, send, spansIn, pageOf } = await launchOf(peer, folder);
  // None of the user's settings reach it, so it cannot be led to a real store. It leads a group with its workers.
  const child = spawn(findProgram(peer) as string, args, {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, NODE_ENV: "production", ...env },
    stdio: ["ignore", "ignore", "pipe"],
    detached: true,
  });
  let log = "";
  let isRunning = true;
  child.stderr.on("data", (text) => {
    log = (log + text).slice(-2_000);
  });
  const closed = once(child, "close").finally(() => {
    isRunning = false;
  });
  const signal = (name: NodeJS.Signals): void => void (isRunning && process.kill(-(child.pid as number), name));
  const endWithUs = (name: NodeJS.Signals): void => {
    signal("SIGKILL");
    process.kill(process.pid, name);
  };
  process.once("SIGINT", endWithUs).once("SIGTERM", endWithUs);

  try {
    await waitUntil(`${peer.name} is ready`, 250, async () => {
      if (!isRunning) throw new Error(`${peer.name} did not start:\n${log}`);
      return (await fetch(healthUrl).catch(() => undefined))?.ok ?? false;
    });
    return await use({
      folder,
      send,
      pageOf,
      async countBack({ spanCounts }) {
        for (const [traceId, count] of spanCounts)
          assert.equal(await spansIn(traceId), count, `${peer.name} lost spans`);
      },
      stop: async () => void (await Promise.all([closed, signal("SIGTERM")])),
    });
  } finally {
    process.off("SIGINT", endWithUs).off("SIGTERM", endWithUs);
    await Promise.all([closed, signal("SIGKILL")]);
    rmSync(folder, { recursive: true });
  }
}
