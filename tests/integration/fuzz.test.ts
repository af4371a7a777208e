import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { ROUTES } from "@/lib/api/routes/all";
import { verifyBundle } from "@/lib/verifier";
import { awkwardText, damaged, mutated, nearly, samples } from "../support/awkward";
import { everyEvent } from "../support/every-event";
import { storeForFile } from "../support/store";

const store = storeForFile();
const known: Record<string, string> = { steps: "1" };

beforeAll(async () => {
  known.runs = (await store.key.record(everyEvent("run", {}))).ref;
  known.content = (await store.key.get(`/runs/${known.runs}/steps`)).body.items[0].args.digest;
  known.cases = (await store.key.post("/cases", { title: "A case", items: [{ ref: known.runs }] })).body.id;
  await store.catchUp();
});

const recordCount = async () => (await store.rows("select count(*) from records where type <> 'audit'"))[0].count;

async function expectVerified() {
  expect((await store.operator.post("/verify")).body).toMatchObject({ ok: true, failures: [] });
}

test("a batch with any one field changed is stored whole or refused with its cause", async () => {
  const statuses = new Set<number>();
  for (const [index, events] of samples(mutated(everyEvent("RUN", {})), 250).entries()) {
    const before = await recordCount();
    const sent = JSON.stringify({ events }).replaceAll('"runId":"RUN"', `"runId":"mutated-${index}"`);
    const { status, body } = await store.key.post("/events", sent);
    expect([200, 400, 409], sent).toContain(status);
    expect((await recordCount()) - before, sent).toBe(
      status === 200 ? events.length : status === 400 ? 0 : stored(body),
    );
    statuses.add(status);
  }
  expect(statuses.size).toBe(3);
  await expectVerified();
});

/** In a refused request, a run that had no fault is still stored. */
const stored = ({ runs }) => runs.reduce((sum, run) => sum + (run.error ? 0 : run.records), 0);

test("a damaged file is imported or refused with its cause, and never in part", async () => {
  const folder = join(import.meta.dirname, "../fixtures/import");
  const files = readdirSync(folder).map((name) => damaged(readFileSync(join(folder, name))));
  for (const body of samples(fc.oneof(...files), 150)) {
    const before = await recordCount();
    const response = await store.key.fetch("/imports", { method: "POST", body });
    const { errors = [], runs } = await response.json();
    expect(response.status, body.toString()).toBeLessThan(500);
    if (!response.ok || (errors.length > 0 && runs === 0)) expect(await recordCount()).toBe(before);
  }
  await expectVerified();
});

test("a damaged bundle gives a report, and passes only if the damage changed nothing", async () => {
  const made = await store.key.fetch("/bundles", { method: "POST", body: JSON.stringify({ refs: [known.runs] }) });
  const bundle = Buffer.from(await made.arrayBuffer());
  const { body: keys } = await store.anonymous.get("/public-keys.json");
  const whole = await verifyBundle(bundle, keys);
  expect(whole.ok).toBe(true);
  for (const bytes of samples(damaged(bundle), 100)) {
    const report = await verifyBundle(bytes, keys);
    if (report.ok) expect(report).toEqual(whole);
  }
});

test("a damaged tree head is never taken for a sound one with other contents", async () => {
  const note = readFileSync(store.ctx.settings.treeHeadFile);
  const signed = (text: Buffer) => text.toString().split("\n\n")[0];
  for (const bytes of samples(damaged(note), 40)) {
    const { status, body } = await store.key.post("/verify/against", { treeHeads: [bytes.toString()] });
    expect(status).toBeLessThan(500);
    if (body.ok) expect(signed(bytes)?.trim()).toBe(signed(note));
  }
});

const jsonSchemaOf = (schema: z.ZodType) => z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });

// Reads come first, since the writes go on to erase the run.
const CALLABLE = ROUTES.filter(({ permission, atRoot }) => permission !== "operator" && !atRoot).sort(
  (a, b) => Number(b.method === "GET") - Number(a.method === "GET"),
);

test.each(CALLABLE.map((route) => [route.method, route.path, route] as const))(
  "%s %s never fails on an awkward path, filter or body",
  async (method, path, route) => {
    const values = ["name", ...Object.values(known)];
    const inputs = fc.record({
      part: fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: awkwardText }),
      query: route.query ? nearly(jsonSchemaOf(route.query), values) : fc.constant({}),
      body: route.body instanceof z.ZodType ? nearly(jsonSchemaOf(route.body), values) : fc.constant(undefined),
    });
    const hasInput = route.query ?? route.body ?? path.includes(":");
    const admin = await store.admin();
    for (const { part, query, body } of samples(inputs, hasInput ? 20 : 1)) {
      const filled = path.replace(/([\w-]+)\/:\w+/g, (_, word) =>
        [word, encodeURIComponent((part ?? known[word] ?? "x").toWellFormed())].join("/"),
      );
      const url = `${filled}?${new URLSearchParams(Object.entries(Object(query)))}`;
      const init = { method, body: JSON.stringify(body) };
      const byKey = await store.key.fetch(url, init);
      const response = byKey.status === 403 ? await admin.fetch(url, init) : byKey;
      await response.arrayBuffer();
      expect.soft(response.status, `${url} ${init.body}`.slice(0, 500)).toBeLessThan(500);
    }
  },
);

test("the store still verifies after all of that", expectVerified);
