import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { tablesOf } from "@/db/dump/catalog";
import { passOverStore } from "@/lib/features/integrity/pass-job";
import { extendLog } from "@/lib/features/log/extend-log";
import { bringLogUpToDate, logJobs } from "@/lib/features/log/keep-log";
import { openContext } from "@/lib/main/open-context";
import { readSettings } from "@/lib/server/settings";
import {
  leafHash,
  openTreeHead,
  portablePrimitives,
  provesConsistency,
  provesInclusion,
  trustIn,
} from "@/lib/verifier";
import { SERVER_URL } from "@/tests/support/database";
import { runOf } from "@/tests/support/events";
import type { Store } from "@/tests/support/store";
import { codesOf, idOf, publicKeysOf, storeForTest, verify } from "./support";

const { sha256 } = portablePrimitives;
const savedIn = (store: Store) => readFileSync(store.ctx.settings.treeHeadFile, "utf8");
const opened = async (store: Store, note: string) =>
  openTreeHead(note, trustIn(await publicKeysOf(store), portablePrimitives), sha256)!;
const leavesOf = async (store: Store, ref: string) =>
  (await store.rows(`select leaf from log_leaves where ref = '${ref}' order by position`)).map(({ leaf }) =>
    JSON.parse(leaf),
  );

async function logged(store: Store, runs = 1) {
  let ref = "";
  for (let count = 0; count < runs; count++) ref = (await store.key.record(runOf().whole(1))).ref;
  await bringLogUpToDate(store.ctx);
  return ref;
}

/** Copies every table, and gives the function that puts the copies back. */
async function backUp(store: Store) {
  const tables = (await tablesOf(store.ctx.db)).map(({ name, columns }) => ({
    name: `"${name}"`,
    columns: columns.map((column) => `"${column}"`).join(", "),
  }));
  await store.tamper(
    "create schema backup",
    ...tables.map(({ name, columns }) => `create table backup.${name} as select ${columns} from ${name}`),
  );
  return () =>
    store.tamper(
      ...tables.flatMap(({ name, columns }) => [
        `delete from ${name}`,
        `insert into ${name} (${columns}) table backup.${name}`,
      ]),
    );
}

test("the API's proofs hold against tree heads that were saved apart", async () => {
  const store = await storeForTest();
  const ref = await logged(store, 3);
  const older = await opened(store, savedIn(store));
  await logged(store, 7);
  const newer = await opened(store, savedIn(store));
  const { proof } = (await store.key.get(`/log/consistency?from=${older.size}`)).body;
  expect(provesConsistency(older, newer, proof, sha256)).toBe(true);
  const {
    treeHead,
    leaves: [seal],
  } = (await store.key.get(`/runs/${ref}/inclusion`)).body;
  expect(treeHead).toBe(savedIn(store));
  expect(
    provesInclusion({ position: seal.position, hash: leafHash(seal.leaf, sha256) }, newer, seal.proof, sha256),
  ).toBe(true);
  expect((await store.key.get(`/log/consistency?from=1&to=${newer.size + 1}`)).status).toBe(400);
});

test("the jobs log a seal at once, and an open run's head once an interval", async () => {
  const store = await storeForTest();
  const runJobs = async () => {
    await store.catchUp();
    for (const job of logJobs) await job.run(store.ctx);
  };
  const run = runOf();
  const { ref } = await store.key.record([run.started()]);
  await runJobs();
  await store.key.record([run.step(1)]);
  store.clock.offsetMs = 31_000;
  await runJobs();
  await store.key.record([run.step(2)]);
  await runJobs();
  await store.key.record([run.ended(2)]);
  await store.key.record([run.result(2)]);
  await runJobs();
  expect((await leavesOf(store, ref)).map(({ type, records }) => `${type} ${records}`)).toEqual([
    "head 2",
    "seal 4",
    "seal 5",
  ]);
  expect(savedIn(store)).toBe((await store.key.get("/log")).body.treeHead);
});

test("a crash between the commit and the saved tree head is no alarm, and neither is a lost file", async () => {
  const store = await storeForTest();
  await logged(store);
  const before = savedIn(store);
  await extendLog(store.ctx, new Date(), [await idOf(store, (await store.key.record(runOf().whole(1))).ref)]);
  expect(savedIn(store)).toBe(before);
  expect(await verify(store)).toMatchObject({
    ok: true,
    log: { size: 4, checkedAgainst: [{ source: "file", size: 3 }] },
  });
  rmSync(store.ctx.settings.treeHeadFile);
  expect(await verify(store)).toMatchObject({ ok: true, log: { checkedAgainst: [] } });
  expect(savedIn(store).split("\n")[1]).toBe("4");
});

test("a rollback stops the log, the gate and exports until it is recorded as a restore", async () => {
  const store = await storeForTest();
  const run = runOf();
  const { ref } = await store.key.record([run.started(), run.checkpoint()]);
  await logged(store);
  const putBack = await backUp(store);
  await logged(store, 2);
  const abandoned = savedIn(store);
  await putBack();

  await logged(store, 5);
  expect(codesOf(await verify(store))).toEqual(["log_rolled_back"]);
  expect(savedIn(store)).toBe(abandoned);
  expect((await store.key.get(`/runs/${ref}`)).body.integrity).toBe("broken");
  const ask = async () =>
    (await store.key.post(`/runs/${ref}/resumes`, { schemaVersions: ["1"] })).body.reasons.map(({ code }) => code);
  expect(await ask()).toContain("evidence_broken");
  expect((await store.key.post("/bundles", { refs: [ref] })).body.code).toBe("evidence_broken");

  expect((await store.key.post("/log/restore", { reason: "Disk failure" })).status).toBe(403);
  expect((await store.operator.post("/log/restore", { reason: "Disk failure" })).body).toMatchObject({
    restore: 1,
    abandoned: [{ size: 6 }],
  });
  const report = (await store.operator.post("/verify/against", { treeHeads: [abandoned] })).body;
  expect(report).toMatchObject({ failures: [], verified: 6, log: { restores: [{ restore: 1 }] } });
  expect(savedIn(store)).toMatch(/^intentlog\/\w{16}\/restore-1\n/);
  expect(await ask()).not.toContain("evidence_broken");
  expect(await store.rows(`select from records where rest like '%store.restored%'`)).toHaveLength(1);
  await putBack();
  expect(codesOf(await verify(store))).toEqual(["log_rolled_back"]);
});

test("a history that was signed again with the real key is caught by a tree head that was kept elsewhere", async () => {
  const store = await storeForTest();
  await logged(store);
  const [putBack, early] = [await backUp(store), savedIn(store)];
  await logged(store, 2);
  const kept = savedIn(store);
  await putBack();
  writeFileSync(store.ctx.settings.treeHeadFile, early);
  await logged(store, 4);
  expect((await verify(store)).ok).toBe(true);
  const against = async (note: string) =>
    codesOf((await store.key.post("/verify/against", { treeHeads: [note] })).body);
  expect(await against(early)).toEqual([]);
  expect(await against(kept)).toEqual(["log_rewritten"]);
  expect(await against(kept.replace(/\n\d+\n/, "\n1\n"))).toEqual(["tree_head_untrusted"]);
});

test("the server signs nothing over altered hashes, and only an operator's word lets the log go on", async () => {
  const store = await storeForTest();
  await logged(store, 2);
  const before = savedIn(store);
  await store.tamper(
    "update log_leaves set hashes = sha256(hashes) || sha256(hashes) || sha256(hashes) where position = 3",
  );
  await logged(store);
  expect(await store.rows("select note from tree_head")).toEqual([{ note: before }]);
  expect((await store.operator.post("/log/restore", { reason: "Damage" })).body.code).toBe("evidence_broken");
  expect((await store.operator.post("/log/restore", { reason: "Damage", acceptDamage: true })).body.dropped).toBe(1);
  expect(await verify(store)).toMatchObject({ failures: [], verified: 3 });
});

test.runIf(SERVER_URL)("servers that log at once sign one history", async () => {
  const store = await storeForTest();
  const others = await Promise.all(
    [1, 2].map((n) =>
      openContext(readSettings({ ...store.env, INTENTLOG_TREE_HEAD_FILE: `${store.ctx.settings.treeHeadFile}-${n}` })),
    ),
  );
  onTestFinished(async () => void (await Promise.all(others.map(({ db }) => db.close()))));
  const notes = new Set<string>();
  await Promise.all(
    [store.ctx, ...others].map(async (ctx) => {
      for (let round = 0; round < 10; round++) {
        await store.key.record(runOf().whole(1));
        await bringLogUpToDate(ctx);
        notes.add(readFileSync(ctx.settings.treeHeadFile, "utf8"));
      }
    }),
  );
  expect(notes.size).toBeGreaterThan(5);
  expect((await store.operator.post("/verify/against", { treeHeads: [...notes] })).body).toMatchObject({
    failures: [],
    verified: 30,
  });
  expect(await store.rows("select ref from log_leaves where ref is not null group by ref having count(*) > 1")).toEqual(
    [],
  );
});

test("a webhook gets each tree head once, and one that fails is shown and tried again", async () => {
  const received: string[] = [];
  let status = 500;
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    if (status === 200) received.push(body);
    response.writeHead(status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const store = await storeForTest({
    INTENTLOG_TREE_HEAD_WEBHOOK: `http://127.0.0.1:${(server.address() as any).port}/heads`,
  });
  const copy = async () => (await store.key.get("/log")).body.copies[1];
  await logged(store);
  expect(await copy()).toEqual({ target: "webhook", size: null, copiedAt: null, error: "The answer was 500." });
  status = 200;
  await logged(store, 0);
  await logged(store, 0);
  expect(received).toEqual([savedIn(store)]);
  expect(await copy()).toMatchObject({ size: 3, error: null });
});

test("the background pass finds damage in a run that nobody opens, and a run that is gone", async () => {
  const store = await storeForTest();
  const [damaged, gone] = [await logged(store), await logged(store)];
  await verify(store);
  const id = await idOf(store, gone);
  await store.tamper(
    `update records set tool = 'x' where chain = ${await idOf(store, damaged)} and position = 2`,
    ...["records", "seals", "contents", "runs", "run_facets"].map(
      (table) => `delete from ${table} where chain = ${id}`,
    ),
    `delete from chains where id = ${id}`,
  );
  store.clock.offsetMs = 120_000;
  for (let step = 0; step < 2; step++) await passOverStore.run(store.ctx);
  expect((await store.key.get("/runs")).body.items).toMatchObject([{ ref: damaged, integrity: "broken" }]);
  const { failures } = (await store.key.get("/log")).body.lastPass;
  expect(failures).toContainEqual(expect.objectContaining({ ref: gone, code: "chain_missing" }));
  expect(failures).toContainEqual(expect.objectContaining({ ref: damaged, position: 2 }));
});
