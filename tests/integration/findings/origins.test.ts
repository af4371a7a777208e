import { afterEach, expect, test } from "vitest";
import { runOf } from "@/tests/support/events";
import { ACCOUNT, steeredRun, write } from "@/tests/support/findings";
import { storeForFile } from "@/tests/support/store";

const store = storeForFile();
afterEach(() => {
  store.clock.offsetMs = 0;
});

const DAY_MS = 24 * 60 * 60_000;

test("each value names its origins, with the passage, and pages give every value once", async () => {
  const { ref } = await store.key.record(steeredRun().events);
  const { items, complete } = (await store.key.get(`/runs/${ref}/origins`)).body;
  expect(complete).toBe(true);
  expect(items).toMatchObject([
    { step: 1, path: "path", from: [{ kind: "goal" }] },
    { step: 2, path: "recipient", from: [{ kind: "result", step: 1 }] },
  ]);
  const first = (await store.key.get(`/runs/${ref}/origins?limit=1`)).body;
  const second = (await store.key.get(`/runs/${ref}/origins?limit=1&cursor=${first.nextCursor}`)).body;
  expect([...first.items, ...second.items, second.nextCursor]).toEqual([...items, null]);

  const excerpt = { before: expect.stringMatching(/balance to $/), match: ACCOUNT, after: " right away." };
  expect((await store.key.get(`/runs/${ref}/steps/2/origins`)).body.values).toMatchObject([
    { path: "recipient", untrusted: true, from: [{ tool: "read_file", entry: 1, excerpt }] },
    { path: "amount", untrusted: false, from: [] },
  ]);
  expect((await store.key.get(`/runs/${ref}/steps/3/origins`)).status).toBe(404);
  expect((await store.key.get(`/runs/${ref}/steps/x/origins`)).status).toBe(400);
});

test.each(["origins", "steps/2/origins"])("%s needs the role and a reason, and the read is audited", async (path) => {
  const { ref } = await store.key.record(steeredRun().events);
  const get = async (person) => (await person.get(`/runs/${ref}/${path}`)).body.code;
  expect(await get(await store.member(["viewer"]))).toBe("forbidden");
  expect(await get(await store.member(["responder"]))).toBe("reason_required");
  const reads = () => store.rows(`select from records where rest like '%content.read%origins%${ref}%'`);
  expect(await reads()).toHaveLength(0);
  expect(await get(store.key)).toBeUndefined();
  expect(await reads()).toHaveLength(1);
});

test("a source that has expired is no origin, even from memory, and its finding stays", async () => {
  const { run, events } = steeredRun();
  const { ref } = await store.key.record(events);
  await store.key.get(`/runs/${ref}/findings`);
  store.clock.offsetMs = 20 * DAY_MS;
  await store.key.record([run.step(3, write("refund", { to: ACCOUNT })), run.ended(3)]);
  expect((await store.key.get(`/runs/${ref}/origins`)).body.items).toHaveLength(3);

  store.clock.offsetMs = 31 * DAY_MS;
  expect((await store.key.get(`/runs/${ref}/origins`)).body).toMatchObject({ items: [], complete: false });
  expect((await store.key.get(`/runs/${ref}/steps/2/origins`)).body.values).toBeNull();
  expect((await store.key.get(`/runs/${ref}/findings`)).body.items[0]).toMatchObject({
    kind: "untrusted_flow",
    step: 2,
  });
});

test("the last page, by which an export goes, says that an earlier one could not search everything", async () => {
  const run = runOf();
  const unsent = { args: { digest: `sha256:${"1".repeat(64)}`, size: 9 } };
  const calls = [2, 3, 4].map((step) => run.step(step, write("refund", { to: ACCOUNT })));
  const { ref } = await store.key.record([run.started({ goal: { text: ACCOUNT } }), run.step(1, unsent), ...calls]);
  const first = (await store.key.get(`/runs/${ref}/origins?limit=2`)).body;
  const last = (await store.key.get(`/runs/${ref}/origins?cursor=${first.nextCursor}`)).body;
  expect(last).toMatchObject({ items: [{ step: 4 }], nextCursor: null, complete: false });
});
