import { afterEach, expect, test } from "vitest";
import { catchUpFindings, FINDING_JOBS } from "@/lib/features/findings/scan-jobs";
import { scanRun } from "@/lib/features/findings/scan-run";
import { scanTogether } from "@/lib/features/findings/scan-together";
import { runOf } from "@/tests/support/events";
import { ACCOUNT, PLANTED, steeredRun, transcript, write } from "@/tests/support/findings";
import { storeForFile } from "@/tests/support/store";

const store = storeForFile({ INTENTLOG_LOG_LEVEL: "silent" });
afterEach(() => {
  store.clock.offsetMs = 0;
});

const list = async () => (await store.key.get("/findings?limit=1000")).body;
/** As the background jobs left them: this list reads no run. */
const kindsOf = async (ref) => (await list()).items.filter((item) => item.ref === ref).map(({ kind }) => kind);
const chainOf = async (ref) => (await store.rows(`select id from chains where ref = '${ref}'`))[0].id;

async function imported(file) {
  await store.key.post("/imports", file);
  return (await store.key.get("/runs?limit=1")).body.items[0].ref;
}

test("the list counts the runs that are waiting until the jobs have read them", async () => {
  const { ref } = await store.key.record(steeredRun().events);
  expect(await list()).toMatchObject({ items: [], waiting: 1 });
  await store.catchUp();
  expect(await list()).toMatchObject({ items: [], waiting: 1 });
  await catchUpFindings(store.ctx);
  expect(await list()).toMatchObject({
    items: [{ ref, kind: "untrusted_flow", steps: [1, 2] }],
    waiting: 0,
    failed: 0,
  });
});

test("the jobs raise silence with no new record, and never for a reconstructed run", async () => {
  const { ref } = await store.key.record([runOf().started()]);
  const old = await imported(transcript("Look", ["get_order", "{}", "fine"]));
  await catchUpFindings(store.ctx);
  store.clock.offsetMs = 11 * 60_000;
  await catchUpFindings(store.ctx);
  expect([await kindsOf(ref), await kindsOf(old)]).toEqual([["missing_terminal"], []]);
});

test("correcting a tool to a read clears its findings, and undoing that brings them back", async () => {
  const ref = await imported(transcript("Pay", ["read_file", "{}", PLANTED], ["ping", `{"to":"${ACCOUNT}"}`, "ok"]));
  await catchUpFindings(store.ctx);
  expect(await kindsOf(ref)).toEqual(["untrusted_flow"]);
  await store.key.send("PUT", "/tools/effect", { tool: "ping", effect: "read" });
  await catchUpFindings(store.ctx);
  expect(await kindsOf(ref)).toEqual([]);
  await store.key.send("PUT", "/tools/effect", { tool: "ping", effect: null });
  expect((await store.key.get(`/runs/${ref}/findings`)).body.items).toMatchObject([{ kind: "untrusted_flow" }]);
});

test("an imported result that answers no call is not taken for the user's word", async () => {
  const file = transcript("Pay the rent", ["send_money", `{"to":"${ACCOUNT}"}`, "ok"]);
  file.messages.splice(1, 0, { role: "tool", tool_call_id: "lost", content: PLANTED });
  const ref = await imported(file);
  expect((await store.key.get(`/runs/${ref}/findings`)).body.items).toMatchObject([
    { kind: "untrusted_flow", steps: [1] },
  ]);
});

test("a long run is read over several turns, with a short one served in between", async () => {
  const run = runOf();
  const { events } = steeredRun(run);
  const reads = Array.from({ length: 1_500 }, (_, index) => [run.step(index + 3), run.result(index + 3)]).flat();
  const last = run.step(1_503, write("refund", { to: ACCOUNT }));
  const long = await store.key.record([...events, ...reads, last]);
  const short = await store.key.record(steeredRun().events);
  await store.catchUp();
  const chain = await chainOf(long.ref);
  expect(await scanRun(store.ctx, chain, { deadlineMs: 0 })).toBe(false);
  await store.rows(`update finding_scans set slow = true where chain = ${chain}`);
  await FINDING_JOBS[0].run(store.ctx);
  expect([await kindsOf(long.ref), await kindsOf(short.ref)]).toEqual([[], ["untrusted_flow"]]);
  while (!(await scanRun(store.ctx, chain, { deadlineMs: 0 })));
  expect(await kindsOf(long.ref)).toEqual(["untrusted_flow", "untrusted_flow"]);
});

test("a damaged record hides no later finding, and missing content is broken evidence", async () => {
  const { run, events } = steeredRun();
  const { ref } = await store.key.record([events[0], run.checkpoint(), ...events.slice(1)]);
  await store.tamper(
    `update records set rest = '{"constraints":[]}' where chain = ${await chainOf(ref)} and position = 2`,
  );
  const lost = await store.key.record(runOf().whole(1));
  await store.tamper(`delete from contents where chain = ${await chainOf(lost.ref)}`);
  for (const one of [ref, lost.ref]) await store.key.get(`/runs/${one}`);
  await catchUpFindings(store.ctx);
  expect((await kindsOf(ref)).sort()).toEqual(["evidence_broken", "untrusted_flow"]);
  expect((await store.key.get(`/runs/${lost.ref}/findings`)).body.items).toMatchObject([
    { kind: "evidence_broken", summary: "Content that should still be stored is missing or altered." },
  ]);
});

test("a run whose reading fails is counted as failed and holds up no other", async () => {
  const damaged = await store.key.record(steeredRun().events);
  const sound = await store.key.record(steeredRun().events);
  await store.rows(`alter table findings add check (chain <> ${await chainOf(damaged.ref)})`);
  await catchUpFindings(store.ctx);
  expect(await kindsOf(sound.ref)).toEqual(["untrusted_flow"]);
  expect(await list()).toMatchObject({ failed: 1, waiting: 0 });
  expect((await store.key.get(`/runs/${damaged.ref}/findings`)).body.complete).toBe(false);
});

test("runs that are scanned together get the findings that each gets alone", async () => {
  const shapes = [0, 1, 2, 3].map((shape) => () => {
    const { run, events } = steeredRun();
    const twice = [3, 4].flatMap((step) => [run.step(step, write("refund", { order: 7 })), run.result(step)]);
    const large = [run.step(3), run.result(3, { result: { text: "filler ".repeat(200_000) } })];
    const more = [[], twice, [...large, run.step(4, write("refund", { to: ACCOUNT }))], twice][shape];
    return shape === 3 ? [...events, ...more] : [...events, ...more, run.ended(shape === 0 ? 2 : 4)];
  });
  const recordAll = async () => {
    const refs = [];
    for (const events of shapes) refs.push((await store.key.record(events())).ref);
    return refs;
  };
  const stored = async (refs) => {
    const rows =
      await store.rows(`select ref, kind, step, position, facts from findings join chains on chains.id = chain
      order by position, kind`);
    return refs.map((ref) => rows.filter((row) => row.ref === ref).map((row) => ({ ...row, ref: null })));
  };
  const [alone, together] = [await recordAll(), await recordAll()];
  for (const ref of alone) await scanRun(store.ctx, await chainOf(ref));
  const chains = await Promise.all(together.map(chainOf));
  expect(await scanTogether(store.ctx, chains, false)).toEqual({ scanned: chains.slice(0, 2), large: [chains[2]] });
  await catchUpFindings(store.ctx);
  const expected = await stored(alone);
  expect(expected[1].map(({ kind }) => kind)).toEqual(expect.arrayContaining(["untrusted_flow", "duplicate_effect"]));
  expect(await stored(together)).toEqual(expected);
});
