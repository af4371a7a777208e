import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createApi } from "@/lib/api/api";
import { chainRef } from "@/lib/core/ledger/record";
import { LIMITS } from "@/lib/core/limits";
import { SILENCE_MS } from "@/lib/core/run/outcome";
import { sha256 } from "@/lib/server/crypto";
import { runOf } from "../support/events";
import { type Governed, openGoverned } from "../support/governance";
import { exportOf, traceOf } from "../support/spans";

let store: Governed;
beforeAll(async () => {
  store = await openGoverned();
});
afterAll(() => store.close());

async function post(body: BodyInit, headers = {}, ctx = store.ctx) {
  const init = { method: "POST", headers: { ...store.key.headers, "content-type": "application/json", ...headers } };
  return createApi(ctx)(new Request("http://localhost/v1/traces", { ...init, body }));
}
async function send(spans: object[], ctx = store.ctx) {
  const response = await post(JSON.stringify(exportOf(spans, { "service.name": "shop" })), {}, ctx);
  expect(response.status).toBe(200);
  return response.json();
}
const refOf = ({ runId }) => chainRef(store.project, runId, sha256);
const runFor = (trace) => store.ok(store.key.get(`/runs/${refOf(trace)}`));
const stepsOf = async (trace) => (await store.ok(store.key.get(`/runs/${refOf(trace)}/steps`))).items;
const importFile = async (...lines: object[]) =>
  store.ok(store.key.post("/imports", lines.map((line) => JSON.stringify(line)).join("\n")));

test("spans in any order and batches, sent again, to two servers at once, are one run with every step once", async () => {
  const servers = [store.ctx, store.secondServer().ctx];
  const batches = fc.array(fc.array(fc.nat(6), { minLength: 1, maxLength: 4 }), { maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(batches, fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6], { minLength: 7 }), async (some, all) => {
      const trace = traceOf();
      const tools = [2, 3, 4, 5, 6].map((n) => trace.tool(n));
      const spans = [trace.root({ "intentlog.task_id": "refund" }), trace.chat(1, "Refund it"), ...tools];
      const sent = [...some, all.slice(0, 3), all.slice(3)].map((batch) => batch.map((index) => spans[index]));
      const answers = await Promise.all(sent.map((batch, index) => send(batch, servers[index % 2])));
      expect(answers).toEqual(sent.map(() => ({})));

      const steps = await stepsOf(trace);
      expect(steps.map(({ step }) => step)).toEqual([1, 2, 3, 4, 5]);
      expect(steps.map(({ tool }) => tool).sort()).toEqual(["get_2", "get_3", "get_4", "get_5", "get_6"]);
      for (const { tool, result } of steps) expect(result.digest).toBe(`sha256:${sha256(`result ${tool[4]}`)}`);
      expect(await runFor(trace)).toMatchObject({ taskId: "refund", goal: { size: 9 }, integrity: "verified" });
    }),
    { seed: 4318, numRuns: 12 },
  );
  expect(await store.failures()).toEqual([]);
});

const mcp = (request: number, more = {}) => ({
  "mcp.method.name": "tools/call",
  "jsonrpc.request.id": String(request),
  "gen_ai.tool.name": "charge",
  "gen_ai.tool.call.arguments": '{"cents": 450}',
  ...more,
});

test("an MCP call that both ends traced is one step, however its spans come", async () => {
  for (const batches of [[[1, 0]], [[0], [1]], [[1], [0]], [[1], [0, 1]]]) {
    const trace = traceOf();
    const client = trace.tool(1, mcp(7), { kind: 3 });
    const respelled = mcp(7, { "gen_ai.tool.call.arguments": '{"cents":450}' });
    const spans = [client, trace.tool(2, respelled, { kind: 2, parentSpanId: client.spanId })];
    for (const batch of batches) {
      expect(await send(batch.map((index) => spans[index]))).toEqual({});
    }
    expect(await stepsOf(trace)).toMatchObject([{ tool: "charge" }]);
  }
});

test("a framework's own span stands for the MCP server's, and calls that only the server traced are all kept", async () => {
  const trace = traceOf();
  const client = trace.tool(1, { "gen_ai.tool.name": "charge" });
  const echo = trace.tool(2, mcp(1), { kind: "SPAN_KIND_SERVER", parentSpanId: client.spanId });
  await send([echo, client, ...[3, 4].map((n) => trace.tool(n, mcp(2), { kind: 2 }))]);
  expect(await stepsOf(trace)).toHaveLength(3);
});

test("what only the MCP server says of a call is kept, in one step or beside the client's", async () => {
  const told = {
    "intentlog.policy.rule": "charges",
    "intentlog.policy.version": "4",
    "intentlog.cost": "0.25",
    "gen_ai.tool.call.result": "Declined",
  };
  const kept = { policy: { rule: "charges", version: "4" }, outcome: "error", cost: "0.25", result: { size: 8 } };
  for (const isTogether of [true, false]) {
    const trace = traceOf();
    const client = trace.tool(1, mcp(7, { "gen_ai.tool.call.result": "__REDACTED__" }), { kind: 3 });
    const server = trace.tool(2, mcp(7, told), { kind: 2, parentSpanId: client.spanId, status: { code: 2 } });
    for (const batch of isTogether ? [[client, server]] : [[client], [server]]) await send(batch);
    expect(await stepsOf(trace)).toMatchObject(isTogether ? [kept] : [{ outcome: "ok" }, kept]);
  }
});

test("a failed try at the MCP server does not make a failure of the call that then succeeded", async () => {
  const trace = traceOf();
  const client = trace.tool(1, { "gen_ai.tool.name": "charge" });
  const under = { kind: 2, parentSpanId: client.spanId };
  await send([client, trace.tool(2, mcp(1), { ...under, status: { code: 2 } }), trace.tool(3, mcp(2), under)]);
  expect((await stepsOf(trace)).map(({ outcome }) => outcome)).toEqual(["ok", "error"]);
});

test("a call that the MCP server ran twice under one client's span is two steps, however often it is sent", async () => {
  for (const attributes of [mcp(1), { "gen_ai.tool.name": "charge", "gen_ai.tool.call.arguments": "{}" }]) {
    const trace = traceOf();
    const client = trace.tool(1, attributes);
    const tries = [1, 2].map((n) => trace.tool(1 + n, mcp(n), { kind: 2, parentSpanId: client.spanId }));
    await send([client, ...tries]);
    await send([...tries, ...tries, client].reverse());
    expect(await stepsOf(trace)).toHaveLength(2);
  }
});

test("an unknown key and an overload are answered in the request's encoding too", async () => {
  const protobuf = { "content-type": "application/x-protobuf" };
  const unknown = await post("", { ...protobuf, authorization: "Bearer unknown" });
  const busy = createApi(store.secondServer({ settings: { ...store.ctx.settings, maxRequests: 0 } }).ctx);
  const refused = await busy(new Request("http://localhost/v1/traces", { method: "POST", headers: protobuf }));
  expect([unknown.status, refused.status, refused.headers.get("retry-after")]).toEqual([401, 429, "1"]);
  for (const answer of [unknown, refused]) {
    expect(answer.headers.get("content-type")).toBe("application/x-protobuf");
    // The tag of Status.message.
    expect(new Uint8Array(await answer.arrayBuffer())[0]).toBe(0x12);
  }
  expect(await (await post("{}", { authorization: "Bearer unknown" })).json()).toHaveProperty("message");
});

test("the root span seals the run, and a span that comes later, in upper case and gzip, is a sealed addendum", async () => {
  const trace = traceOf();
  await send([trace.tool(2, { "intentlog.policy.rule": "reads", "intentlog.policy.version": 3 })]);
  expect(await runFor(trace)).toMatchObject({ integrity: "intact", agent: "shop", reconstructed: true });
  await send([trace.root({ "http.request.method": "POST" })]);
  expect(await runFor(trace)).toMatchObject({ integrity: "verified", termination: null, steps: 1 });

  const late = JSON.stringify(exportOf([trace.tool(1)])).replace(/"ab\w+"/g, (id) => id.toUpperCase());
  expect((await post(gzipSync(late), { "content-encoding": "gzip" })).status).toBe(200);
  expect(await runFor(trace)).toMatchObject({ integrity: "verified", steps: 2 });
  expect(await stepsOf(trace)).toMatchObject([
    { tool: "get_2", policy: { rule: "reads", version: "3" }, observation: null, durationMs: 1_000 },
    { tool: "get_1", policy: null },
  ]);
});

test("what the root span states replaces what was inferred, once", async () => {
  const trace = traceOf();
  await send([trace.chat(1, "Hello"), trace.tool(2)]);
  expect(await runFor(trace)).toMatchObject({ taskId: trace.runId, inferred: ["goal", "taskId", "agent"] });
  const own = { "ai.telemetry.metadata.intentlog.task_id": "T-1", "intentlog.termination": "timeout" };
  const root = trace.root({ ...own, "gen_ai.agent.name": "refunds" });
  await send([root]);
  const run = await runFor(trace);
  expect(run).toMatchObject({ taskId: "T-1", agent: "refunds", termination: "timeout", inferred: ["goal"], gaps: [] });
  await send([trace.tool(2), root, trace.chat(1, "Hello")]);
  expect((await runFor(trace)).head).toBe(run.head);
  expect((await store.ok(store.key.get("/runs?task=T-1"))).items).toHaveLength(1);
});

test("arguments that were not recorded say so, and two such writes are no duplicate", async () => {
  const trace = traceOf();
  const hidden = { "gen_ai.tool.name": "send_mail", "gen_ai.tool.call.arguments": "__REDACTED__" };
  await send([trace.tool(1, hidden), trace.tool(2, hidden), trace.root()]);
  expect((await stepsOf(trace))[0].args).toMatchObject({ state: "never_stored", why: "not_recorded" });
  expect((await store.ok(store.key.get(`/runs/${refOf(trace)}/findings`))).items).toEqual([]);
});

test("spans that cannot be kept are counted with their causes, and the rest are stored", async () => {
  const [trace, live, plain] = [traceOf(), traceOf(), traceOf()];
  await store.key.record([{ ...runOf().started(), runId: live.runId }]);
  await send([trace.tool(1)]);
  const { partialSuccess } = await send([
    trace.tool(1, { "gen_ai.tool.call.result": "changed" }),
    trace.tool(2, { "intentlog.policy.rule": "reads" }),
    trace.tool(3, {}, { spanId: "0".repeat(16) }),
    live.tool(1),
    plain.root({ "http.request.method": "GET" }),
  ]);
  expect(partialSuccess.rejectedSpans).toBe(3);
  expect(partialSuccess.errorMessage).toMatch(/all zeros.*other content.*not made of spans.*needs intentlog.policy.v/);
  expect((await runFor(trace)).steps).toBe(2);
  expect((await store.key.get(`/runs/${refOf(plain)}`)).status).toBe(404);
});

test("a bad request is refused in its own encoding, and the size limit applies after decompression", async () => {
  const protobuf = { "content-type": "application/x-protobuf" };
  const cut = await post(Buffer.from("0a05", "hex"), protobuf);
  expect([cut.status, cut.headers.get("content-type")]).toEqual([400, "application/x-protobuf"]);
  expect(await cut.text()).toContain("cut short");
  expect((await post("", protobuf)).status).toBe(200);
  expect((await post("{")).status).toBe(400);
  expect((await post("{}", { "content-type": "text/plain" })).status).toBe(415);
  const inflating = gzipSync(Buffer.alloc(LIMITS.requestBytes + 1), { level: 1 });
  expect((await post(inflating, { ...protobuf, "content-encoding": "gzip" })).status).toBe(413);
});

test("a database outage is 503, which exporters retry", async () => {
  const transaction = () => Promise.reject(Object.assign(new Error("Refused"), { code: "ECONNREFUSED" }));
  const { ctx } = store.secondServer({ db: Object.create(store.ctx.db, { transaction: { value: transaction } }) });
  const response = await post(JSON.stringify(exportOf([traceOf().tool(1)])), {}, ctx);
  expect([response.status, response.headers.get("retry-after")]).toEqual([503, "1"]);
});

test("a file seals its traces, and adds only the spans that have not come another way", async () => {
  const trace = traceOf();
  await send([trace.tool(1)]);
  const lines = [trace.tool(1), trace.tool(2)].map((span) => exportOf([span]));
  expect(await importFile(...lines)).toEqual({ runs: 0, steps: 1, duplicates: 0, errors: [] });
  expect(await importFile(...lines)).toEqual({ runs: 0, steps: 0, duplicates: 1, errors: [] });
  expect(await runFor(trace)).toMatchObject({ steps: 2, integrity: "verified" });
});

test("a file's span is kept without a value that cannot be used, and the report names that value", async () => {
  expect(await importFile(exportOf([traceOf().tool(1, { "intentlog.cost": "n/a" })]))).toMatchObject({
    steps: 1,
    errors: [{ line: 1, message: expect.stringContaining("intentlog.cost was left out: must be an amount") }],
  });
});

test("an event file with its times spelled another way is a duplicate, and with other times a conflict", async () => {
  const started = runOf().started();
  expect(await importFile({ ...started, at: "2027-01-02 09:30:00+00:00" })).toMatchObject({ runs: 1, errors: [] });
  for (const at of ["2027-01-02T09:30:00Z", "2027-01-02 09:30:00.000+00", "2027-01-02 18:30:00 +0900"]) {
    expect(await importFile({ ...started, at }), at).toMatchObject({ duplicates: 1, errors: [] });
  }
  expect((await importFile({ ...started, at: "2027-01-02T09:30:01Z" })).errors).toHaveLength(1);
});

test("erasure leaves nothing of a span anywhere, even where a later span names the erased task", async () => {
  const marker = "marker4318";
  const [first, second] = [traceOf(), traceOf()];
  const marked = { "gen_ai.tool.call.arguments": marker, "gen_ai.tool.call.result": marker, "db.statement": marker };
  const root = { "intentlog.task_id": "forget", "intentlog.subjects": [marker], "user.id": marker };
  await send([first.chat(1, marker), first.tool(2, marked), first.root(root)]);
  await send([second.chat(1, marker), second.tool(2, marked)]);
  expect(await store.placesOf(marker)).not.toEqual([]);

  await store.erase({ taskId: "forget" });
  await send([first.tool(3, marked), second.root(root)]);
  expect(await store.read(refOf(second), marker)).toBe(410);
  await store.runJobs();
  expect(await store.placesOf(marker)).toEqual([]);
  expect(await store.failures()).toEqual([]);
});

test("a trace whose root never comes is sealed once it has been quiet", async () => {
  const trace = traceOf();
  await send([trace.tool(1)]);
  await store.runJobs();
  expect((await runFor(trace)).sealed).toBe(false);
  store.clock.offsetMs += SILENCE_MS + 1_000;
  await store.runJobs();
  expect(await runFor(trace)).toMatchObject({ integrity: "verified", outcome: "not_recorded" });
});
