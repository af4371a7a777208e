import { sql } from "drizzle-orm";
import { beforeAll, expect, test } from "vitest";
import { writeTogether } from "@/db/write-together";
import { advance, nextRecord } from "@/lib/core/ledger/record";
import { sealChain } from "@/lib/core/ledger/seal";
import { tombstoneMessage } from "@/lib/core/ledger/tombstone";
import { rebuildStore } from "@/lib/features/integrity/rebuild";
import { verifyChain } from "@/lib/features/integrity/verify-chain";
import { verifyStore } from "@/lib/features/integrity/verify-store";
import { chainWrites } from "@/lib/features/ledger/chain-writes";
import { findChain } from "@/lib/features/ledger/chains";
import { streamRecords } from "@/lib/features/ledger/read-records";
import { sha256 } from "@/lib/server/crypto";
import { newSigningKey, signerOf } from "@/lib/server/key-file";
import { runOf } from "@/tests/support/events";
import { removeRun } from "@/tests/support/remove-run";
import { CHARGE } from "@/tests/support/resumable";
import { storeForFile } from "@/tests/support/store";
import { codesOf, idOf, OPERATOR, verify, whileTampered } from "./support";

const store = storeForFile({ INTENTLOG_LOG_LEVEL: "silent" });
const sealed = { ref: "", id: 0 };
const open = { ref: "", id: 0 };
const long = { ref: "", id: 0 };
let otherProject: string;

beforeAll(async () => {
  const unfinished = runOf();
  const events = [
    runOf().whole(3),
    [unfinished.started(), unfinished.step(1, CHARGE), unfinished.result(1)],
    runOf().whole(1_100),
  ];
  for (const [index, run] of [sealed, open, long].entries()) {
    run.ref = (await store.key.record(events[index]!)).ref;
    run.id = await idOf(store, run.ref);
  }
  otherProject = await store.newProject();
  expect((await verify(store)).failures).toEqual([]);
});

const at = (run, position: number) => `chain = ${run.id} and position = ${position}`;
const wipe = (run, tables = ["records", "seals", "contents", "runs", "run_facets"]) =>
  tables.map((table) => `delete from ${table} where chain = ${run.id}`);
const cutTo = (run, records: number) => [
  `delete from records where chain = ${run.id} and position > ${records}`,
  `delete from contents where chain = ${run.id} and position > ${records}`,
  `delete from seals where chain = ${run.id}`,
  `update chains set records = ${records}, head = (select hash from records where ${at(run, records)}) where id = ${run.id}`,
];

/** Changes who sent record 2, and makes every hash and the seal fit. */
const rewrite = (run, signer?) => async (ctx) => {
  const stored = (await findChain(ctx.db, run.ref))!;
  let chain = { ...stored, records: 0, head: null as any };
  const added: any[] = [];
  for await (const batch of streamRecords(ctx.db, stored)) {
    for (const { entry, position, receivedAt, sender, event, server } of batch) {
      const record = nextRecord(
        chain,
        { receivedAt, sender: position === 2 ? "key:other" : sender, event, server },
        sha256,
      );
      chain = advance(chain, record);
      added.push({ record, entry });
    }
  }
  for (const statement of wipe(run, ["records", "seals"])) await ctx.db.rows(sql.raw(statement));
  await writeTogether(ctx.db, chainWrites([{ chain, added, seal: signer && sealChain(chain, signer) }]));
};

const fakeTombstone =
  (signer, changed = {}) =>
  async (ctx) => {
    const { project, ref, records, head } = (await findChain(ctx.db, sealed.ref))!;
    const facts: any = {
      project,
      ref,
      records,
      head,
      reason: "expired",
      basis: "1",
      removedAt: "2027-01-01T00:00:00.000Z",
      wasSound: true,
      spentKeys: null,
      ...changed,
    };
    const tombstone = { ...facts, keyId: ctx.keys.signer.keyId, signature: signer.sign(tombstoneMessage(facts)) };
    for (const statement of wipe(sealed)) await ctx.db.rows(sql.raw(statement));
    await ctx.db.rows(
      sql`insert into tombstones values (${sealed.id}, ${JSON.stringify(tombstone)}::text::jsonb, true)`,
    );
  };

const stranger = signerOf(newSigningKey());

// biome-ignore format: a table
const TABLE: [string, typeof sealed, () => any, string, number | null][] = [
  ["swap two records", sealed, () => [[2, 99], [4, 2], [99, 4]].map(([from, to]) => `update records set position = ${to} where ${at(sealed, from!)}`), "record_altered", 2],
  ["delete a record", sealed, () => `delete from records where ${at(sealed, 3)}`, "record_missing", 3],
  ["delete a record deep in a long run", long, () => `delete from records where ${at(long, 2_001)}`, "record_missing", 2_001],
  ["insert a record before the first", sealed, () => [`create temp table one as select * from records where ${at(sealed, 2)}`, "update one set position = 0, event_id = 'new'", "insert into records select * from one"], "head_mismatch", 9],
  ["insert a record after the seal", sealed, () => [`create temp table one as select * from records where ${at(sealed, 2)}`, "update one set position = 9, event_id = 'new'", "insert into records select * from one"], "head_mismatch", 9],
  ["drop the last record", sealed, () => `delete from records where ${at(sealed, 8)}`, "tail_cut", 8],
  ["drop the last record and the seal, and move the head back", sealed, () => cutTo(sealed, 7), "tail_cut", 8],
  ["cut an open run, and move its head back", open, () => cutTo(open, 2), "tail_cut", 3],
  ["drop the seal", sealed, () => wipe(sealed, ["seals"]), "seal_missing", 1],
  ["hide a step's key from queries by moving it out of its column", open, () => `update records set key = null, rest = jsonb_set(rest::jsonb, '{server,key}', to_jsonb('sha256:' || encode(key, 'hex')))::text where ${at(open, 2)}`, "record_altered", 2],
  ["swap content", sealed, () => `update contents set bytes = (select bytes from contents where ${at(sealed, 5)}) where ${at(sealed, 3)}`, "content_altered", 3],
  ["swap content deep in a long run", long, () => `update contents set bytes = 'x' where ${at(long, 2_001)}`, "content_altered", 2_001],
  ["delete content", sealed, () => `delete from contents where ${at(sealed, 3)}`, "content_missing", 3],
  ["backdate content, so that it seems to have expired", sealed, () => `update contents set received_at = received_at - interval '90 days' where ${at(sealed, 3)}`, "derived_mismatch", 3],
  ["hide a run from lists", sealed, () => wipe(sealed, ["runs"]), "derived_mismatch", null],
  ["delete a whole run", sealed, () => [...wipe(sealed), `delete from chains where id = ${sealed.id}`], "chain_missing", null],
  ["delete a whole open run", open, () => [...wipe(open), `delete from chains where id = ${open.id}`], "chain_missing", null],
  ["move a run to another project", sealed, () => [`update chains set project = '${otherProject}' where id = ${sealed.id}`, ...["runs", "run_facets"].map((table) => `update ${table} set project = '${otherProject}' where chain = ${sealed.id}`)], "wrong_owner", 1],
  ["rewrite an open run", open, () => rewrite(open), "log_mismatch", 3],
  ["rewrite a run, and sign it with another key", sealed, () => rewrite(sealed, stranger), "seal_untrusted", 8],
  ["rewrite a run, and sign it with the real key", sealed, () => rewrite(sealed, store.ctx.keys.signer), "log_mismatch", 8],
  ["rewrite a run with the real key, and its leaf too", sealed, () => async (ctx) => {
    const before = (await findChain(ctx.db, sealed.ref))!.head;
    await rewrite(sealed, store.ctx.keys.signer)(ctx);
    await ctx.db.rows(sql`update log_leaves set leaf = replace(leaf, ${before}, ${(await findChain(ctx.db, sealed.ref))!.head})`);
  }, "log_altered", null],
  ["fake a tombstone", sealed, () => fakeTombstone(stranger), "tombstone_invalid", null],
  ["use another run's real tombstone", sealed, () => fakeTombstone(store.ctx.keys.signer, { ref: open.ref }), "tombstone_invalid", null],
  ["damage a run, and have retention remove it", sealed, () => async (ctx) => {
    await ctx.db.rows(sql`update runs set last_heard_at = '2020-01-01' where chain = ${sealed.id}`);
    await removeRun(ctx, sealed.id, { reason: "expired", basis: "policy 1" });
  }, "removed_broken", null],
];

test.each(TABLE)(
  "%s: reported in its place, by the store's check and by the run's own",
  async (_, run, change, code, position) => {
    const [report, own] = await whileTampered(store, change(), async (ctx) => [
      await verifyStore(ctx, OPERATOR),
      await verifyChain(ctx, ctx.db, run.id),
    ]);
    expect(report.ok).toBe(false);
    expect(report.failures).toContainEqual(expect.objectContaining({ ref: run.ref, code, position }));
    expect(report.failures.filter(({ ref }) => ref && ref !== run.ref)).toEqual([]);
    expect(own.integrity).toBe("broken");
    expect(own.failures).toContainEqual(expect.objectContaining({ code, position }));
  },
);

test("deleting a run together with its leaf is reported by the log", async () => {
  const gone = [
    ...wipe(sealed),
    `delete from chains where id = ${sealed.id}`,
    `delete from log_leaves where ref = '${sealed.ref}'`,
  ];
  expect(codesOf(await whileTampered(store, gone))).toContain("log_altered");
  expect(codesOf(await whileTampered(store, [...gone, "delete from log_leaves", "delete from tree_head"]))).toEqual([
    "log_rolled_back",
  ]);
});

test("cutting or deleting an audit chain is reported", async () => {
  const [audit] = await store.rows(`select id, ref from chains where project = '${otherProject}'`);
  const cut = await whileTampered(store, cutTo(audit, 1));
  expect(cut.failures).toContainEqual(
    expect.objectContaining({ project: otherProject, ref: "audit", code: "tail_cut", position: 2 }),
  );
  expect(codesOf(await whileTampered(store, [...wipe(audit), `delete from chains where id = ${audit.id}`]))).toEqual([
    "chain_missing",
  ]);
});

test("a key sees its own project's failures, and no other's", async () => {
  const actor = await (await store.keyWith(["read"], otherProject)).actor();
  const gone = [...wipe(sealed), `delete from chains where id = ${sealed.id}`];
  expect(await whileTampered(store, gone, (ctx) => verifyStore(ctx, actor))).toMatchObject({ ok: true, runs: 0 });
  const owner = await store.key.actor();
  expect(codesOf(await whileTampered(store, gone, (ctx) => verifyStore(ctx, owner)))).toEqual(["chain_missing"]);
});

test("rebuilding mends derived rows, and leaves a run with broken records as it is", async () => {
  const damage = [
    ...wipe(sealed, ["runs"]),
    `update run_facets set value = 'x' || value`,
    `update records set tool = 'x' where ${at(open, 2)}`,
  ];
  const [rebuilt, report] = await whileTampered(store, damage, async (ctx) => [
    await rebuildStore(ctx, OPERATOR),
    await verifyStore(ctx, OPERATOR),
  ]);
  expect(rebuilt).toEqual({ runs: 2, skipped: [open.ref] });
  expect(report).toMatchObject({ verified: 2, broken: 1 });
});

test("content that comes again, a result after the seal, expiry and rotation raise no alarm", async () => {
  const run = runOf();
  await store.key.record([run.started(), run.step(1), run.step(2, { args: { json: { order: 1 } } })]);
  store.clock.offsetMs = 2 * 3_600_000;
  await store.key.record([run.step(3, { args: { json: { order: 1 } } }), run.ended(3)]);
  await verify(store);
  await store.operator.post("/signing-keys/rotate");
  await store.key.record([run.result(1)]);
  store.clock.offsetMs = 40 * 86_400_000;
  expect(await verify(store)).toMatchObject({ failures: [], verified: 3 });
});
