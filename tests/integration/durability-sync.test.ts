import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { openCluster } from "@/db/embedded/cluster";
import { DURABLE_START } from "@/db/embedded/durable-fs";
import { openServerDatabase } from "@/db/open-server";
import { storeForTest } from "../support/cli";
import { SERVER_URL } from "../support/database";
import { openStore } from "../support/store";

const COMMITS = 10;

/** How many of the commits flushed the write-ahead log before they returned. Killing a process cannot show this. */
async function flushedCommits(dataDir: string, commit: () => Promise<unknown>) {
  const log = join(dataDir, "database/pg_wal");
  const isLog = (descriptor: number) =>
    fs.readdirSync(log).some((name) => fs.statSync(join(log, name)).ino === fs.fstatSync(descriptor).ino);
  let wasFlushed = false;
  for (const name of ["fsyncSync", "fdatasyncSync"] as const) {
    const flush = fs[name];
    vi.spyOn(fs, name).mockImplementation((descriptor) => {
      flush(descriptor);
      wasFlushed ||= isLog(descriptor);
    });
  }
  syncBuiltinESMExports();
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });

  let flushed = 0;
  for (let count = 0; count < COMMITS; count++) {
    wasFlushed = false;
    await commit();
    if (wasFlushed) flushed++;
  }
  return flushed;
}

test.skipIf(SERVER_URL)("the embedded database flushes its log before each acknowledgement", async () => {
  const dataDir = (await storeForTest()).INTENTLOG_DATA_DIR;
  const cluster = await openCluster(join(dataDir, "database"));
  onTestFinished(() => cluster.close());
  await cluster.exec("create table marks (mark int)");
  expect(await flushedCommits(dataDir, () => cluster.exec("insert into marks values (1)"))).toBe(COMMITS);
});

test.skipIf(SERVER_URL)("a store runs the embedded database with those settings", async () => {
  const store = await openStore();
  onTestFinished(() => store.close());
  const names = ["fsync", "synchronous_commit", "wal_sync_method"];
  const [settings] = await store.rows(`select ${names.map((name) => `current_setting('${name}') as ${name}`)}`);
  expect(settings).toEqual({ fsync: "on", synchronous_commit: "on", wal_sync_method: "fsync" });
});

test.skipIf(SERVER_URL)("with the same settings, PGlite's own file system flushes nothing", async () => {
  const dataDir = (await storeForTest()).INTENTLOG_DATA_DIR;
  const plain = await PGlite.create(join(dataDir, "database"), { startParams: DURABLE_START });
  onTestFinished(() => plain.close());
  await plain.exec("create table marks (mark int)");
  expect(await flushedCommits(dataDir, () => plain.exec("insert into marks values (1)"))).toBe(0);
});

test.runIf(SERVER_URL)("a Postgres tuned to acknowledge early is made to flush first", async () => {
  const { DATABASE_URL } = await storeForTest();
  const before = await openServerDatabase(DATABASE_URL);
  const name = sql.identifier(new URL(DATABASE_URL).pathname.slice(1));
  await before.rows(sql`alter database ${name} set synchronous_commit = off`).finally(() => before.close());

  const db = await openServerDatabase(DATABASE_URL);
  onTestFinished(() => db.close());
  expect(await db.rows(sql`show synchronous_commit`)).toEqual([{ synchronous_commit: "on" }]);
});
