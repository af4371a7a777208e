import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { runOf } from "../support/events";
import { everyEvent } from "../support/every-event";
import { storeForFile } from "../support/store";

const store = storeForFile();
const sha = (data: string | Buffer) => `sha256:${createHash("sha256").update(data).digest("hex")}`;

/** Sends one keyed step, with its arguments spliced in as written. */
function sendArgs(run, step: number, content: string) {
  const events = [...(step === 1 ? [run.started()] : []), run.step(step, { args: "ARGS", idempotencyKey: true })];
  return store.key.post("/events", JSON.stringify({ events }).replace('"ARGS"', content));
}

test.each([
  ['{"text":"x\\u0000y"}', "x\0y"],
  ['{"text":"x\\\\u0000y"}', "x\\u0000y"],
  ['{"json":"x\\u0000y"}', '"x\\u0000y"'],
  ['{"text":"\\ud800"}', '"\\ud800"'],
  ['{"text":"\\ufeff é\\r\\n"}', "\ufeff é\r\n"],
  ['{"text":""}', ""],
  ['{"json":null}', "null"],
  ['{"json":{"id":9007199254740993}}', '{"id":9007199254740993}'],
  ['{"json":{"id":"9007199254740993"}}', '{"id":"9007199254740993"}'],
  ['{"json":9007199254740993}', "9007199254740993"],
  ['{"text":"{\\"amount\\":1,\\"amount\\":999}"}', '{"amount":1,"amount":999}'],
  ['{"text":"{not json"}', "{not json"],
  ['{"json":{"toJSON":1,"constructor":2,"__proto__":{"a":3}}}', '{"__proto__":{"a":3},"constructor":2,"toJSON":1}'],
  ['{"json":{"prototype":{"constructor":{"prototype":1}}}}', '{"prototype":{"constructor":{"prototype":1}}}'],
  ['{"base64":"AP/+","mediaType":"text/html"}', Buffer.from([0, 255, 254])],
])("%s comes back exactly, under its digest, as a download", async (content, expected) => {
  const [{ ref }] = (await sendArgs(runOf(), 1, content)).body.runs;
  const [{ args }] = (await store.key.get(`/runs/${ref}/steps`)).body.items;
  expect(args).toMatchObject({ digest: sha(expected), size: Buffer.byteLength(expected), state: "available" });
  const response = await store.key.fetch(`/runs/${ref}/content/${args.digest}`);
  expect([response.status, response.headers.get("content-type")]).toEqual([200, "application/octet-stream"]);
  expect(Buffer.from(await response.arrayBuffer())).toEqual(Buffer.from(expected));
});

test("neighbouring long integers have their own keys, and a replay hands one back exactly", async () => {
  const run = runOf("long");
  const keyOf = async (step: number, id: string) =>
    (await sendArgs(run, step, `{"json":{"id":${id}}}`)).body.runs[0].steps[0].key;
  expect(await keyOf(1, "9007199254740993")).toBe(sha('["long","get_order",{"id":9007199254740993}]'));
  expect(await keyOf(2, "9007199254740992")).toBe(sha('["long","get_order",{"id":9007199254740992}]'));

  const events = [run.result(1, { result: { json: "ID" } }), run.step(3, { args: { json: { id: "ID" } } })];
  events[1].idempotencyKey = true;
  const body = JSON.stringify({ events }).replaceAll('"ID"', "9007199254740993");
  const answer = await store.key.fetch("/events", { method: "POST", body });
  expect(await answer.text()).toContain('"result":{"json":9007199254740993}');
});

test("a value that would change on the way is refused by name", async () => {
  const { status, body } = await sendArgs(runOf(), 1, '{"json":{"amount":1,"amount":999}}');
  expect([status, body.detail]).toEqual([400, expect.stringContaining("events[1].args.json.amount appears twice")]);
  for (const labels of ['{"id":9007199254740993}', '{"__proto__":"x"}']) {
    const text = JSON.stringify({ events: [runOf().started({ labels: "LABELS" })] }).replace('"LABELS"', labels);
    expect((await store.key.post("/events", text)).body.detail).toMatch(/^events\[0\]\.labels.*(as text|__proto__)/);
  }
});

const NAMES = ["a/b", "a%2Fb", "a b#?", "..", "100%", "日本", "constructor", "toJSON", "=1+1", "'\"\\{,}", " ", "null"];

test.each([...NAMES, "<script>\u001b[2J\u202e"])("%j works as a run id and as every name", async (name) => {
  const { ref } = await store.key.record(everyEvent(name, { name, person: name }));
  for (const filter of ["runId", "task", "agent", "tool", "rule", "version"]) {
    const { items } = (await store.key.get(`/runs?${filter}=${encodeURIComponent(name)}`)).body;
    expect(items.map((run) => run.ref)).toEqual([ref]);
  }
  const run = (await store.key.get(`/runs/${ref}`)).body;
  expect(run).toMatchObject({ runId: name, taskId: name, integrity: "verified" });
  expect(Object.entries(run.labels)).toContainEqual([name, name]);
  expect((await store.key.get(`/runs/${ref}/steps`)).body.items[0].tool).toBe(name);
});

test.each([
  "?tool=a%00b",
  "?runId=%00",
  "?limit=0",
  "?limit=1001",
  "?cursor=x",
  "?from=yesterday",
  "?from=0000-01-01",
  "?to=9999-12-31T23:59:59-23:59",
])("/runs%s is a clear 400", async (query) => {
  const { status, body } = await store.key.get(`/runs${query}`);
  expect([status, body.issues[0].path]).toEqual([400, /\w+/.exec(query)[0]]);
});

test("odd refs, digests and cursors find nothing, and break nothing", async () => {
  const { ref } = await store.key.record(runOf().whole(1));
  for (const path of ["%00", "%E0%A4%A", "a.json", `${ref}/content/%00`, `${ref}/content/${sha("absent")}`]) {
    expect((await store.key.get(`/runs/${path}`)).status, path).toBe(404);
  }
  for (const list of ["", `/${ref}/steps`, `/${ref}/timeline`, `/${ref}/records`]) {
    expect((await store.key.get(`/runs${list}?cursor=999999999999999.999999999999999`)).status, list).toBe(200);
  }
});
