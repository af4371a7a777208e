import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { LIMITS } from "@/lib/core/limits";
import { initialise, startServer, storeForTest } from "../support/cli";
import { runOf } from "../support/events";

const MIB = 1024 * 1024;
const JSON_TYPE = { "content-type": "application/json" };
const GZIP = { "content-encoding": "gzip" };
/** Members of a gzip stream add up, so this inflates to 4 GiB. */
const BOMB = Buffer.concat(Array(256).fill(gzipSync(Buffer.alloc(16 * MIB, " "))));
const DEEP = "[".repeat(30 * MIB);
const CROWDED = `{"events":[${"{},".repeat(20 * MIB)}{}]}`;

const REFUSED: [path: string, headers: object, body: string | Buffer, status: number, cause: RegExp][] = [
  ["/api/v1/events", { ...JSON_TYPE, ...GZIP }, BOMB, 413, /larger than 64 MiB/],
  ["/api/v1/events", JSON_TYPE, DEEP, 400, /nested more than 256/],
  ["/api/v1/events", JSON_TYPE, CROWDED, 400, /more than 8,000,000 values/],
  ["/api/v1/events", JSON_TYPE, JSON.stringify({ events: Array(LIMITS.eventsPerRequest + 1).fill({}) }), 400, /10000/],
  ["/api/v1/imports", {}, `{"messages":${DEEP}${"]".repeat(DEEP.length)}}`, 400, /nested more than/],
  ["/v1/traces", { ...JSON_TYPE, ...GZIP }, BOMB, 413, /larger than/],
  ["/v1/traces", JSON_TYPE, DEEP, 400, /nested more than 256/],
  ["/v1/traces", { "content-type": "application/x-protobuf" }, Buffer.alloc(60 * MIB, "\n\0"), 413, /more than/],
];

test("a server with a heap of 512 MB refuses what is past each limit, by name, and goes on over the same connections", async () => {
  const env = await storeForTest();
  const { url } = await startServer({ ...env, NODE_OPTIONS: "--max-old-space-size=512" });
  const authorization = `Bearer ${await initialise(env)}`;
  const post = (path: string, headers: object, body: string | Buffer) =>
    fetch(url + path, { method: "POST", headers: { authorization, ...headers }, body });

  for (const [path, headers, body, status, cause] of REFUSED) {
    const response = await post(path, headers, body);
    expect
      .soft([response.status, await response.text()], `${path} ${cause}`)
      .toEqual([status, expect.stringMatching(cause)]);
    // The server reads on for half a second, and then closes a connection whose body has still not ended.
    if (body === BOMB) await sleep(1_500);
  }
  expect((await post("/api/v1/events", JSON_TYPE, JSON.stringify({ events: runOf().whole(1) }))).status).toBe(200);
});
