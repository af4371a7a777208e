import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { liveBytes } from "@/lib/features/content/live-bytes";
import { advanceFollower } from "@/lib/features/ledger/outbox";
import { findRun } from "@/lib/features/runs/find-run";
import { SERVER_URL } from "../../support/database";
import { runOf } from "../../support/events";
import { digestOfText, governedForEachTest } from "../../support/governance";

const store = governedForEachTest();
const SECRET = "secret-in-flight";

function gate() {
  const gate = { open: () => {}, opened: Promise.resolve() };
  gate.opened = new Promise((resolve) => (gate.open = resolve));
  return gate;
}

test("nothing in the scope survives an erasure made while two servers are recording, and other runs lose nothing", async () => {
  const servers = [store.secondServer(), store.secondServer()];
  const kept: string[] = [];
  async function work(worker: number) {
    for (let round = 0; round < 6; round++) {
      const run = runOf();
      const isErased = worker % 2 === 0;
      const result = { text: isErased ? SECRET : "kept" };
      const events = [run.started({ subjects: [isErased ? "s" : "other"] }), run.step(1), run.result(1, { result })];
      for (const event of events) {
        const { runs } = await store.ok(servers[round % 2].post("/events", { events: [event] }));
        if (!isErased && event.type === "step.result") kept.push(runs[0].ref);
      }
      if (worker === 0 && round === 2) await store.erase({ subject: "s" });
    }
  }
  await Promise.all(Array.from({ length: 8 }, (_, worker) => work(worker)));
  expect(await store.placesOf(SECRET)).toEqual([]);
  for (const ref of kept) expect(await store.read(ref, "kept")).toBe(200);
  expect(await store.failures()).toEqual([]);
});

test.each(["is erased", "is removed", "expires"])(
  "a run that is being recorded keeps its content while another with the same content %s",
  async (fate) => {
    const events = (run) => [run.started(), run.step(1), run.result(1, { result: { text: SECRET } })];
    const { ref } = await store.key.record(events(runOf()));
    if (fate === "expires") store.pass(31);
    const kept: string[] = [];
    let isOver = false;
    const recording = [store.secondServer(), store.secondServer()].map(async (server) => {
      do kept.push((await store.ok(server.post("/events", { events: events(runOf()) }))).runs[0].ref);
      while (!isOver);
    });
    await (fate === "expires" ? store.sweep() : store.erase({ ref, records: fate === "is removed" }));
    isOver = true;
    await Promise.all(recording);
    await store.runJobs();

    for (const other of kept) expect(await store.read(other, SECRET)).toBe(200);
    expect([await store.read(ref, SECRET), await store.failures()]).toEqual([410, []]);
  },
);

test.runIf(SERVER_URL)(
  "an erasure waits for a one-statement append that has passed its check but not committed",
  async () => {
    const result = { text: SECRET };
    const [holder, open] = [runOf(), runOf()];
    await store.key.record([holder.started(), holder.step(1), holder.result(1, { result })]);
    await store.key.record([open.started(), open.step(1)]);
    await store.rows(
      "create function stall() returns trigger language plpgsql as 'begin perform pg_sleep(1); return null; end'",
    );
    await store.rows(`create constraint trigger stall after insert on records deferrable initially deferred
    for each row when (new.type = 'step.result') execute function stall()`);

    const appended = store.key.record([open.result(1, { result })]);
    const stalled = "select from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'";
    while ((await store.rows(stalled)).length === 0) await sleep(10);
    const { status, certificate } = await store.erase({ digest: digestOfText(SECRET) });
    await appended;
    expect([status, certificate.totals.runs]).toEqual(["done", 2]);
    expect(await store.placesOf(SECRET)).toEqual([]);
  },
);

test.runIf(SERVER_URL)(
  "a purge sees what a follower made from content that it read just before the erasure",
  async () => {
    const { ref } = await store.key.record(runOf().whole(1, { goal: { text: SECRET } }));
    await store.rows("create table quoted (bytes bytea)");
    const [hasRead, mayWrite] = [gate(), gate()];
    const following = advanceFollower(store.ctx, {
      name: "quoter",
      batch: 100,
      async follow(ctx, tx) {
        const [bytes] = (await liveBytes(ctx, tx, await findRun(tx, ref), [digestOfText(SECRET)])).values();
        hasRead.open();
        await mayWrite.opened;
        await tx.rows(sql`insert into quoted values (${bytes})`);
      },
    });
    await hasRead.opened;
    const server = store.secondServer({
      derived: [{ name: "quoted", purge: (_ctx, tx) => tx.rows(sql`delete from quoted`) }],
    });
    const erasing = store.ok(server.post("/erasures", { ref, reason: "Asked for" }));
    await Promise.race([erasing, sleep(1_000)]);
    mayWrite.open();
    await Promise.all([following, erasing]);
    expect(await store.placesOf(SECRET)).toEqual([]);
  },
);

test("two servers that sweep beside ingest and verification remove each piece once, and only what expired", async () => {
  const runs = Array.from({ length: 12 }, () => runOf());
  for (const run of runs) await store.key.record([run.started(), run.step(1)]);
  store.pass(31);
  const [first, second, failures, ...answers] = await Promise.all([
    store.sweep(),
    store.ok(store.secondServer().post("/sweeps", {})),
    store.failures(),
    ...runs.map((run) => store.key.record([run.result(1)])),
  ]);
  expect([first.pieces + second.pieces, failures]).toEqual([36, []]);
  for (const { ref } of answers) expect(await store.read(ref, "result of 1")).toBe(200);
  expect(await store.failures()).toEqual([]);
});
