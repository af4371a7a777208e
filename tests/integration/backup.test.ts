import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import { sql } from "drizzle-orm";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import type { Db } from "@/db/database";
import { tablesOf } from "@/db/dump/catalog";
import { insertRows, refill } from "@/db/dump/load-rows";
import { rowsOf } from "@/db/dump/read-rows";
import { migrate } from "@/db/migrate";
import { createApi } from "@/lib/api/api";
import { bringLogUpToDate } from "@/lib/features/log/keep-log";
import { backUp } from "@/lib/main/back-up";
import { migrationsFolder, openContext, openDatabase } from "@/lib/main/open-context";
import { restore } from "@/lib/main/restore";
import { type RunningServer, serve } from "@/lib/main/serve";
import { keyFileText, newKeyFile } from "@/lib/server/key-file";
import { loadKeys } from "@/lib/server/keys";
import { readSettings } from "@/lib/server/settings";
import { intentlogJson, storeForTest } from "../support/cli";
import { runOf } from "../support/events";
import { everyEvent } from "../support/every-event";
import { digestOfText, type Governed, openGoverned } from "../support/governance";

const AWKWARD = 'a "quoted", (bracketed) \\ back\\\\slash\n\t\u0000 and 🙂';
const folder = mkdtempSync(join(tmpdir(), "intentlog-backup-"));
const file = join(folder, "backup.gz");
let source: Governed;
let server: RunningServer;
let backup: Buffer;
let kept: string;
let erasedLater: string;
let open: ReturnType<typeof runOf>;

beforeAll(async () => {
  source = await openGoverned({ INTENTLOG_CONTENT_STORE: "" });
  server = await serve(source.ctx, { host: "127.0.0.1", port: 0, dashboard: "off" });
  await source.key.record(everyEvent("every", {}));
  const labels = { note: 'a "b", (c) \\ d' };
  kept = (await source.key.record(runOf().whole(50, { goal: { text: AWKWARD }, labels }))).ref;
  erasedLater = (await source.key.record(runOf().whole(2))).ref;
  open = runOf();
  await source.key.record([open.started()]);
  await source.hold({ ref: kept });
  await source.erase({ ref: (await source.key.record(runOf().whole(1))).ref, records: true });
  await source.ok(source.operator.post("/signing-keys/rotate", { reason: "Yearly" }));
  await bringLogUpToDate(source.ctx);
});

afterAll(async () => {
  await server.close();
  await source.close();
  rmSync(folder, { recursive: true });
});

const restoreInto = (env, bytes: Buffer, certificates: unknown[] = []) =>
  restore(readSettings(env), Readable.from([bytes]), { reason: "A drill", certificates });

function edited(change: (text: string) => string) {
  return gzipSync(change(gunzipSync(backup).toString()));
}

async function callerOf(env) {
  const ctx = await openContext(readSettings(env));
  onTestFinished(() => ctx.db.close());
  const api = createApi(ctx);
  const call = (path: string, body?: object) => {
    const init = { method: body ? "POST" : "GET", headers: source.key.headers, body: JSON.stringify(body) };
    return api(new Request(`http://localhost/api/v1${path}`, init)) as Promise<Response>;
  };
  return { ctx, call };
}

test("a backup taken beside a server that is recording restores to a store that verifies and goes on", async () => {
  let isBackingUp = true;
  const recording = (async () => {
    for (; isBackingUp; await sleep(100)) await source.key.record(runOf().whole(3));
  })();
  const { code, value } = await intentlogJson(["backup", "--out", file], source.env);
  isBackingUp = false;
  await recording;
  expect({ code, value }).toMatchObject({ code: 0, value: { file, missingObjects: 0 } });
  expect(value.runs).toBeGreaterThan(4);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder)).toEqual(["backup.gz"]);
  expect(existsSync(join(source.env.INTENTLOG_DATA_DIR, "snapshot"))).toBe(false);
  backup = readFileSync(file);

  // The target has the source's newer tree head, as after the loss of a database alone.
  const { certificate } = await source.erase({ ref: erasedLater });
  await bringLogUpToDate(source.ctx);
  const env = await storeForTest();
  cpSync(source.ctx.settings.treeHeadFile, join(env.INTENTLOG_DATA_DIR, "tree-head"));
  const certificates = join(env.INTENTLOG_DATA_DIR, "erasures.json");
  writeFileSync(certificates, JSON.stringify([certificate]));
  const restored = await intentlogJson(["restore", file, "--reason", "A drill", "--erasures", certificates], env);
  expect(restored).toMatchObject({ code: 0, value: { runs: value.runs, restore: 1, erasures: 1 } });
  expect(statSync(join(env.INTENTLOG_DATA_DIR, "keys.json")).mode & 0o777).toBe(0o600);

  const { ctx, call } = await callerOf(env);
  expect(await (await call(`/runs/${kept}/content/${digestOfText(AWKWARD)}`)).text()).toBe(AWKWARD);
  expect((await call(`/runs/${erasedLater}/content/${digestOfText("result of 1")}`)).status).toBe(410);
  expect((await call("/events", { events: [open.ended(0), ...runOf().whole(1)] })).status).toBe(200);
  expect(await (await call("/verify", {})).json()).toMatchObject({ ok: true, runs: value.runs + 1, removed: 1 });
  const audited = await ctx.db.rows(
    sql`select from records where type = 'audit' and rest ~ 'store.(backed_up|restored)'`,
  );
  expect(audited).toHaveLength(2);
  await expect(ctx.db.rows(sql`delete from records`)).rejects.toMatchObject({ cause: { message: /append-only/ } });
});

test("a backup that is damaged, foreign or newer leaves nothing behind, and a used target is refused", async () => {
  const env = await storeForTest();
  const flipped = Buffer.from(backup);
  flipped[flipped.length - 6] ^= 1;
  for (const [bytes, message] of [
    [backup.subarray(0, backup.length / 2), "cut short or damaged"],
    [flipped, "cut short or damaged"],
    [edited((text) => text.slice(0, text.lastIndexOf('{"type":"end"'))), "cut short or damaged"],
    [edited((text) => text.replace('"table":"records","rows":["(', "$&x")), "cut short or damaged"],
    [Buffer.from("plain text"), "not a file from intentlog backup"],
    [Buffer.alloc(0), "not a file from intentlog backup"],
    [edited((text) => text.replace('Backup":1', 'Backup":2')), "newer"],
    [edited((text) => text.replace('"],"keys"', '","another"],"keys"')), "newer"],
    [edited((text) => text.replace(/"keys":".*/, '"keys":null}')), "made without keys"],
  ] as const) {
    await expect(restoreInto(env, bytes), message).rejects.toThrow(message);
  }
  await expect(restoreInto(env, backup, [{ keyId: "forged", signature: "" }])).rejects.toThrow("not signed");
  const keys = join(env.INTENTLOG_DATA_DIR, "keys.json");
  expect([keys, join(env.INTENTLOG_DATA_DIR, "tree-head")].filter(existsSync)).toEqual([]);

  writeFileSync(keys, keyFileText(newKeyFile(new Date())));
  await expect(restoreInto(env, backup)).rejects.toThrow("will not be replaced");
  cpSync(source.ctx.settings.keysFile, keys);
  await restoreInto(
    env,
    edited((text) => text.replace(/"keys":".*/, '"keys":null}')),
  );
  await expect(restoreInto(env, backup)).rejects.toThrow("not empty");
  await expect(restoreInto(source.env, backup)).rejects.toThrow("A server is running");
});

test("an older store is backed up without being migrated, and its backup is migrated as it is restored", async () => {
  const settings = readSettings(await storeForTest());
  const older = await openDatabase(settings);
  await migrate(older, migrationsFolder(), 1);
  await loadKeys(older, settings);
  await older.rows(sql`insert into outbox_cursors values ('from before', 7)`);
  await older.close();
  let bytes!: Buffer;
  const write = async (chunks) => {
    bytes = await buffer(chunks);
  };
  await backUp(settings, { withKeys: true, write, askForSnapshot: () => Promise.reject() });
  expect(JSON.parse(gunzipSync(bytes).toString().split("\n")[0]).migrations).toHaveLength(1);

  const env = await storeForTest();
  await restoreInto(env, bytes);
  const { ctx } = await callerOf(env);
  expect(await tablesOf(ctx.db)).toEqual(await tablesOf(source.ctx.db));
  expect(await ctx.db.rows(sql`select sequence from outbox_cursors where name = 'from before'`)).toEqual([
    { sequence: 7 },
  ]);
});

test("a table of any shape is found and carried exactly, in batches that are bounded by size", async () => {
  const contentsOf = (tx: Db) => tx.rows(sql`select md5(later::text), j is null as none from later order by id`);
  await source.ctx.db.transaction(async (tx) => {
    await tx.rows(sql`create table later (id int generated always as identity primary key, gone int, stored text,
      parent int references later, j jsonb, f float8, list text[], b bytea, twice int generated always as (id * 2) stored)`);
    await tx.rows(sql`alter table later drop column gone`);
    await tx.rows(sql`insert into later (stored, parent, j, f, list, b) values
      ('', 3, 'null', 0.1::float8 + 0.2, '{"a,b",NULL}', convert_to(repeat('x', 600000), 'utf8')),
      (null, 1, null, 'NaN', '{}', convert_to(repeat('y', 600000), 'utf8')), ('()', null, '1e400', null, null, '')`);
    const before = await contentsOf(tx);
    const table = (await tablesOf(tx)).find(({ name }) => name === "later")!;
    const batches: string[][] = await Readable.from(rowsOf(tx, table)).toArray();
    expect(batches.map(({ length }) => length)).toEqual([1, 1, 1]);
    await refill(tx, [table], async () => {
      for (const rows of batches) await insertRows(tx, table, rows);
    });
    expect(await contentsOf(tx)).toEqual(before);
    await tx.rows(sql`drop table later`);
  });
});
