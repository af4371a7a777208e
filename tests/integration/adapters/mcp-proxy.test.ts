import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { InMemoryEventStore } from "@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { ListRootsRequestSchema, ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { shopServer } from "@/examples/mcp/shop";
import { exchange } from "@/lib/cli/mcp/http-exchange";
import { CLI, launch } from "../../support/cli";
import { resumeCalls } from "../../support/resumable";
import { contentOf, eventsOf, summaryOf } from "../../support/sdk";
import { storeForFile } from "../../support/store";
import { compiledForFile, servedForFile, stepsOf } from "./support";

const store = storeForFile();
const env = servedForFile(store);
const commandOf = compiledForFile(["examples/mcp/server.ts"]);
const proxy = (...args: string[]) => [...CLI, "mcp-proxy", ...args];
const SHOP = ["--", ...commandOf("examples/mcp/server.ts")];
const CHARGE = { order: "A", cents: 450 };

const runOf = async (runId: string) => (await store.key.get(`/resume-target?runId=${runId}`)).body;
const runOfTask = async (task: string) =>
  (await store.key.get("/runs")).body.items.find(({ taskId }) => taskId === task);

async function clientThrough(args: string[], moreEnv = {}) {
  const [command, ...rest] = proxy(...args);
  const transport = new StdioClientTransport({
    command: command!,
    args: rest,
    env: { ...env, ...moreEnv },
    stderr: "pipe",
  });
  const output = { stderr: "" };
  transport.stderr!.on("data", (text) => (output.stderr += text));
  const client = new Client({ name: "test", version: "1" }, { capabilities: { roots: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: "file:///orders" }] }));
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name: string, args = {}, options?) => {
    const { content, isError }: any = await client.callTool({ name, arguments: args }, undefined, options);
    return `${isError ? "Failed: " : ""}${content.map(({ text }) => text).join(" | ")}`;
  };
  return { client, call, output, pid: transport.pid! };
}

/** The official server over HTTP, in this process. */
async function httpShop(options = {}, mcp = shopServer()) {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, ...options });
  await mcp.connect(transport);
  const requests: any[] = [];
  const server = createServer((request, response) => {
    requests.push({ method: request.method, ...request.headers });
    void transport.handleRequest(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { mcp, requests, args: ["--url", `http://127.0.0.1:${(server.address() as any).port}/mcp`] };
}

test.for([
  { over: "stdio", upstream: async () => SHOP },
  { over: "HTTP with event streams", upstream: async () => (await httpShop()).args },
  { over: "HTTP with JSON", upstream: async () => (await httpShop({ enableJsonResponse: true })).args },
])("over $over, calls are recorded and guarded, and only a listed tool is deduplicated", async ({ upstream }) => {
  const task = randomUUID();
  const lists = ["--once", "charge,chrage", "--deny", "delete_*"];
  const { client, call, output } = await clientThrough([...lists, "--task-id", task, ...(await upstream())]);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["get_order", "charge", "delete_order"]);
  expect(await runOfTask(task)).toBeUndefined();

  const order = '{"order":"A","cents":3900}';
  expect(await Promise.all([1, 2].map(() => call("get_order", { order: "A" })))).toEqual([order, order]);
  expect(await call("charge", CHARGE)).toBe('{"charge":1}');
  expect(await call("charge", { cents: 450, order: "A" })).toMatch(/^This call was made before.* \| \{"charge":1\}$/);
  expect(await call("charge", { order: "B", cents: 450 })).toBe('{"charge":2}');
  expect(await call("delete_order", { order: "A" })).toMatch(/^Failed: .*deny-list denies/s);
  expect(await call("get_order", { order: 7 })).toMatch(/^Failed: .*validation/);
  await client.close();

  const run = await runOfTask(task);
  expect(run).toMatchObject({ lastStep: 7, termination: "completed" });
  const steps = await stepsOf(store, run);
  expect(steps.map(({ status }) => status)).toEqual(["ok", "ok", "ok", undefined, "ok", undefined, "error"]);
  expect(steps[0]).toMatchObject({ effect: "write", policy: { rule: "allow-by-default" } });
  const seen = { tool: "get_order", content: { content: [{ type: "text", text: order }] } };
  expect(steps.slice(0, 3).map(({ observation }) => observation)).toEqual([[], [], [seen, seen]]);
  expect(output.stderr).toBe("intentlog: the server has no tool that matches chrage.\n");
});

test("over HTTP, the server's own requests, notifications and cut streams come through, with the session", async () => {
  const mcp = shopServer();
  mcp.registerTool("survey", {}, async ({ sendNotification, _meta, closeSSEStream }) => {
    await sendNotification({
      method: "notifications/progress",
      params: { progressToken: _meta!.progressToken!, progress: 1 },
    });
    const { roots } = await mcp.server.listRoots();
    closeSSEStream!();
    await new Promise((later) => setTimeout(later, 20));
    return { content: [{ type: "text", text: roots[0]!.uri }] };
  });
  const { args, requests } = await httpShop({ eventStore: new InMemoryEventStore(), retryInterval: 10 }, mcp);
  const { client, call } = await clientThrough([...args, "--header-env", "Authorization=TOKEN"], {
    TOKEN: "Bearer shop",
  });
  const [onprogress, changed] = [vi.fn(), vi.fn()];
  client.setNotificationHandler(ToolListChangedNotificationSchema, changed);
  await vi.waitFor(() => {
    mcp.sendToolListChanged();
    expect(changed).toHaveBeenCalled();
  }, 10_000);
  expect(await call("survey", {}, { onprogress })).toBe("file:///orders");
  expect(onprogress).toHaveBeenCalledWith({ progress: 1 });
  await client.close();

  expect(requests.some((request) => request["last-event-id"])).toBe(true);
  expect(requests.at(-1)).toMatchObject({
    method: "DELETE",
    authorization: "Bearer shop",
    "mcp-protocol-version": "2025-11-25",
  });
  expect(JSON.stringify(requests)).not.toContain(env.INTENTLOG_API_KEY);
});

test("a charge that the server calls invalid after it has run is in doubt, and is not made again", async () => {
  const mcp = shopServer();
  const pay = vi.fn(() => ({ content: [{ type: "text", text: 7 }] }) as any);
  mcp.registerTool("pay", {}, pay);
  const { call } = await clientThrough(["--once", "pay", ...(await httpShop({}, mcp)).args]);
  await expect(call("pay")).rejects.toMatchObject({ code: -32602 });
  expect(await call("pay")).toMatch(/A person must settle it/);
  expect(pay).toHaveBeenCalledTimes(1);
});

test("only an HTTP status that turns a request away lets a charge be sent again", async () => {
  const server = createServer((request, response) => response.writeHead(Number(request.url!.slice(1))).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const again: number[] = [];
  for (const status of [302, 303, 307, 401, 408, 429, 499, 502]) {
    const url = new URL(`http://127.0.0.1:${(server.address() as any).port}/${status}`);
    await exchange(url, { method: "POST", headers: {} }).catch(({ retryable }) => retryable && again.push(status));
  }
  expect(again).toEqual([307, 401, 429]);
});

test("a halted run's calls fail until a person approves, and a killed proxy's charge is replayed", async () => {
  const args = ["--run-id", "job-1", "--once", "charge"];
  const first = await clientThrough([...args, ...SHOP]);
  await first.call("charge", CHARGE);
  const run = await runOf("job-1");
  await resumeCalls(store, run.ref).halt();
  await expect(first.call("get_order", { order: "A" })).rejects.toMatchObject({ data: { code: "halted" } });
  const waiting = await first.call("get_order", { order: "A" }).catch(({ message }) => message);
  expect(waiting).toMatch(/waiting for a person's approval \(halted\)/);
  await resumeCalls(store, run.ref).approve(waiting.split("/").at(-1));
  expect(await first.call("charge", { order: "B", cents: 1 })).toBe('{"charge":2}');
  process.kill(first.pid, "SIGKILL");

  const second = await clientThrough([...args, "--end", ...SHOP]);
  expect(await second.call("charge", { order: "B", cents: 1 })).toMatch(/made before.*"charge":2/);
  await second.client.close();
  expect(await summaryOf(store, run)).toMatchObject({ termination: "completed" });
});

/** Answers each request with the line that it got, and with its environment. A few tool names misbehave. */
const MIRROR = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, params } = JSON.parse(line);
  const answer = () => console.log('{ "id": ' + id + ', "result": {"n": 1.10, "line": ' + JSON.stringify(line) + ', "env": ' + JSON.stringify(process.env) + '} }');
  if (params?.name === "crash") process.exit(3);
  globalThis.late?.();
  if (params?.name === "slow") globalThis.late = answer;
  else if (id !== undefined && params?.name !== "hang") answer();
})`;

function mirrorThrough(args: string[], moreEnv = {}) {
  const { child, output, ended } = launch(proxy(...args, "--", process.execPath, "-e", MIRROR), { ...env, ...moreEnv });
  const lines = () => output.stdout.split("\n").slice(0, -1);
  const tell = (line: string) => child.stdin.write(`${line}\n`);
  async function ask(line: string) {
    const count = lines().length;
    tell(line);
    await vi.waitFor(() => expect(lines().length, output.stderr).toBeGreaterThan(count), {
      timeout: 20_000,
      interval: 5,
    });
    return { text: lines()[count]!, ...JSON.parse(lines()[count]!) };
  }
  return { child, ask, tell, lines, ended };
}

const callOf = (id: number, name: string, args = "{}") =>
  `{"id": ${id}, "method": "tools/call", "params": {"name": "${name}", "arguments": ${args}}}`;

test("bytes pass untouched both ways, the key does not, and nothing ambiguous reaches the server", async () => {
  const { ask } = mirrorThrough(["--run-id", "bytes", "--deny", "wipe"], {
    COPY: `Bearer ${env.INTENTLOG_API_KEY}`,
    OWN: "kept",
  });
  const args = '{ "id":9007199254740993, "a":1,"a":999, "s":"\\"}\\ud800\u2028日本" }';
  const answer = await ask(callOf(1, "pay", args));
  expect(answer.result.line).toBe(callOf(1, "pay", args));
  expect(answer.text).toMatch(/^\{ "id": 1, "result": \{"n": 1\.10, /);
  expect(Object.keys(answer.result.env).sort()).toEqual(["OWN", "PATH"]);
  const other = '{"method" : "resources/read", "id":2, "params":{"n":1e400}}';
  expect((await ask(other)).result.line).toBe(other);

  expect((await ask('[{"id":3,"method":"ping"},{"id":4,"method":"tools\\/call"}]')).error).toBeDefined();
  for (const line of [
    '{"id":3,"method":"ping","method":"tools/call","params":{"name":"wipe"}}',
    '{"id":3,"method":"tools/call","params":{"name":"pay","Name":"wipe"}}',
    '{"id":3,"method":"tools/call","params":{"name":"wipe","arguments":{"n":NaN}}}',
    '{"method":"tools/call","params":{"name":"wipe"}}',
    `[${callOf(3, "wipe")}]`,
  ]) {
    expect((await ask(line)).error.message).toMatch(/did not pass this on/);
  }
  const run = await runOf("bytes");
  const [step, result] = (await eventsOf(store, run)).slice(-2);
  expect(await contentOf(store, run, step.args)).toBe(args);
  expect(answer.text).toContain(await contentOf(store, run, result.result));
});

const statusesOf = async (task: string) => (await stepsOf(store, await runOfTask(task))).map(({ status }) => status);

test("a call that times out is answered once, and its late answer settles the doubt", async () => {
  const { ask, child, ended, lines } = mirrorThrough(["--task-id", "late", "--once", "*", "--timeout", "2"]);
  expect((await ask(callOf(1, "slow"))).result.content[0].text).toMatch(/not known whether/);
  await ask('{"id":2,"method":"ping"}');
  child.stdin.end();
  expect(await ended).toMatchObject({ code: 0 });
  expect([lines().length, await statusesOf("late")]).toEqual([2, ["ok"]]);
});

test("a call is in doubt if it is cancelled after it was sent, or loses its server", async () => {
  const { ask, tell, lines, ended } = mirrorThrough(["--task-id", "doubts", "--once", "*"]);
  const cancel = (id: number) => `{"method":"notifications/cancelled","params":{"requestId":${id}}}`;
  tell(`${callOf(2, "mail")}\n${cancel(2)}`);
  tell(callOf(3, "hang"));
  await ask(callOf(4, "pay"));
  tell(cancel(3));
  expect((await ask(callOf(5, "hang"))).result.content[0].text).toMatch(/A person must settle it/);

  await ask(callOf(6, "crash"));
  expect(await ended).toMatchObject({ code: 1, stderr: "intentlog: The MCP server stopped (exit code 3).\n" });
  expect(lines().map((line) => JSON.parse(line).id)).toEqual([4, 5, 6]);
  expect(await statusesOf("doubts")).toEqual(["not_happened", "unknown", "ok", undefined, "unknown"]);
  expect(await runOfTask("doubts")).toMatchObject({ termination: "error" });
});

test("a call that cannot be recorded is not passed on, while other requests are", async () => {
  const { ask } = mirrorThrough([], { INTENTLOG_API_KEY: "revoked" });
  expect(await ask(callOf(1, "pay"))).toMatchObject({ id: 1, error: { data: { code: "unauthenticated" } } });
  expect(await ask('{"id":2,"method":"ping"}')).toMatchObject({ id: 2, result: {} });
});

test("a policy module judges the arguments of the tools that the lists allow", async () => {
  const folder = mkdtempSync(join(tmpdir(), "intentlog-policy-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const policy =
    'console.log("loaded"); export default ({ args }) => ({ allow: !(args.n > 50), rule: "limit", version: "1" })';
  writeFileSync(join(folder, "policy.mjs"), policy);
  const { ask } = mirrorThrough(["--allow", "pay", "--policy", join(folder, "policy.mjs")]);
  expect((await ask(callOf(1, "pay", '{"n":5}'))).result.line).toBeDefined();
  expect((await ask(callOf(2, "pay", '{"n":999}'))).text).toMatch(/limit denies/);
  expect((await ask(callOf(3, "pay", '{"n":1,"n":999}'))).text).toMatch(/ambiguous-arguments denies/);
  expect((await ask(callOf(4, "mail"))).text).toMatch(/allow-list denies/);
});

test.for([
  { args: [], code: 2, says: /Name one MCP server/ },
  { args: ["--", join(tmpdir(), "no-such-server")], code: 1, says: /no-such-server ENOENT/ },
])("a server that cannot be started is named: $says", async ({ args, code, says }) => {
  expect(await launch(proxy(...args), env).ended).toEqual({ code, stdout: "", stderr: expect.stringMatching(says) });
});
