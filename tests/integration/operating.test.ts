import { sql } from "drizzle-orm";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { LIMITS } from "@/lib/core/limits";
import { type RunningServer, serve } from "@/lib/main/serve";
import { availabilityOf } from "@/lib/server/availability";
import { describeError } from "@/lib/server/log";
import { readSettings } from "@/lib/server/settings";
import { runOf } from "../support/events";
import { storeForFile } from "../support/store";

const TOKEN = "a token for the scraper";
const store = storeForFile({
  INTENTLOG_METRICS_TOKEN: TOKEN,
  INTENTLOG_MAX_REQUESTS: "5",
  INTENTLOG_SHUTDOWN_DELAY: "1",
});
let server: RunningServer;

const start = () => serve(store.ctx, { host: "127.0.0.1", port: 0, dashboard: "off" });
beforeAll(async () => {
  server = await start();
});
afterAll(() => server.close());

const get = (path: string, headers = {}) => fetch(server.url + path, { headers });
const scrape = async () => (await get("/api/metrics", { authorization: `Bearer ${TOKEN}` })).text();
const underWay = (count: number) => vi.waitFor(() => expect(availabilityOf(store.ctx).requests).toBe(count), 10_000);

/** A request whose body is still coming until `finish` is called. */
function slowRequest(padding = 1) {
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  writer.write(Buffer.alloc(padding, " ")).catch(() => {});
  const init = { method: "POST", headers: store.key.headers, body: readable, duplex: "half" };
  const answer = fetch(`${server.url}/api/v1/events`, init);
  const finish = () => {
    writer.write(Buffer.from(JSON.stringify({ events: runOf().whole(1) }))).catch(() => {});
    writer.close().catch(() => {});
    return answer;
  };
  return { answer, finish };
}

test("metrics need their own token, and are off without one", async () => {
  expect((await get("/api/metrics")).status).toBe(401);
  expect((await get("/api/metrics", store.key.headers)).status).toBe(401);
  store.ctx.settings.metricsToken = undefined;
  expect((await get("/api/metrics", { authorization: "Bearer " })).status).toBe(404);
  store.ctx.settings.metricsToken = TOKEN;
});

test("metrics count new records once, and no path, query or content becomes a label", async () => {
  const events = runOf("secret-run").whole(3);
  const { ref } = await store.key.record(events);
  await store.key.record(events);
  await get(`/api/v1/runs/${ref}`, store.key.headers);
  await get("/api/v1/search?q=secret-words", store.key.headers);
  await get("/api/v1/secret-path");
  const text = await scrape();
  expect(text).toContain("intentlog_records_ingested_total 8\n");
  expect(text).toContain('intentlog_request_duration_seconds_count{route="GET /api/v1/runs/:ref",status="200"} 1\n');
  expect(text).toContain('intentlog_request_duration_seconds_count{route="unknown",status="404"} 1\n');
  expect(text).toMatch(/^intentlog_database_up 1$/m);
  expect(text).toMatch(/^intentlog_log_sound 1$/m);
  expect(text).not.toMatch(new RegExp(`secret|${ref}|${store.project}`));
});

test("past the limit on requests the answer is 429 with Retry-After, while probes and earlier requests go on", async () => {
  const slow = Array.from({ length: 5 }, () => slowRequest());
  await underWay(5);
  const refused = await get("/api/v1/runs", store.key.headers);
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "1"]);
  for (const path of ["/api/health", "/api/health/live"]) expect((await get(path)).status).toBe(200);
  for (const { finish } of slow) expect((await finish()).status).toBe(200);
  expect((await get("/api/v1/runs", store.key.headers)).status).toBe(200);
});

test("large bodies are refused together before they exhaust memory, and their room is given back", async () => {
  const size = LIMITS.heldRequestBytes * 0.27;
  const slow = Array.from({ length: 4 }, () => slowRequest(size));
  expect((await Promise.race(slow.map(({ answer }) => answer))).status).toBe(429);
  const statuses = await Promise.all(slow.map(async ({ finish }) => (await finish()).status));
  expect(statuses).toContain(200);
  expect(availabilityOf(store.ctx).bodyBytes).toBe(0);
});

test("a logged failure holds no value that was refused", async () => {
  const failures = [
    await store.ctx.db.rows(sql`select ${"secret words"}::text::int`).catch((error) => error),
    await Promise.resolve("secret\n    at words")
      .then(JSON.parse)
      .catch((error) => error),
  ];
  expect(failures.map(describeError)).toMatchObject([{ code: "22P02" }, { name: "SyntaxError" }]);
  expect(JSON.stringify(failures.map(describeError))).not.toMatch(/secret|words/);
  expect(describeError(new Error("The cause"))).toMatchObject({ message: "The cause", stack: expect.any(Array) });
});

test("a setting that makes no sense is refused by name", () => {
  expect(() => readSettings({ INTENTLOG_MAX_REQUESTS: "0" })).toThrow("INTENTLOG_MAX_REQUESTS");
  expect(() => readSettings({ INTENTLOG_SHUTDOWN_DELAY: "5s" })).toThrow("INTENTLOG_SHUTDOWN_DELAY");
  expect(() => readSettings({ DATABASE_READ_URL: "postgres://replica.example.com/db" })).toThrow("DATABASE_URL");
});

test("a server that is stopping stops being ready at once, and finishes what it has begun", async () => {
  const slow = slowRequest();
  await underWay(1);
  const closed = server.close();
  expect((await get("/api/health")).status).toBe(503);
  expect((await get("/api/health/live")).status).toBe(200);
  await vi.waitFor(() => expect(get("/api/health/live")).rejects.toThrow(), 10_000);
  expect((await slow.finish()).status).toBe(200);
  await closed;
  server = await start();
});
