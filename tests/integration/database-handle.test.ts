import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { SERVER_URL } from "../support/database";
import { storeForFile } from "../support/store";

const store = storeForFile();

test("queries, failures and transactions that run at once each get their own answer", async () => {
  const { db } = store.ctx;
  const ask = async (handle, n: number) =>
    (await handle.rows(sql`select ${n}::int * ${n % 7}::int / ${n % 7}::int as n`, { prepared: n % 2 === 0 }))[0].n;
  const numbers = Array.from({ length: 600 }, (_, n) => n);
  const answers = await Promise.all(
    numbers.map((n) =>
      (n % 5 === 0 ? db.transaction((tx) => ask(tx, n)) : ask(db, n)).catch(({ cause }) => cause.code),
    ),
  );
  expect(answers).toEqual(numbers.map((n) => (n % 7 === 0 ? "22012" : n)));
});

test("a rolled-back transaction takes no other caller's write with it", async () => {
  const { db } = store.ctx;
  await db.rows(sql`create table marks (mark int)`);
  const mark = (handle, n: number) => handle.rows(sql`insert into marks values (${n}::int)`);
  const undone = (n: number) =>
    db.transaction(async (tx) => {
      await mark(tx, n);
      throw new Error("undone");
    });
  await Promise.allSettled(Array.from({ length: 100 }, (_, n) => (n % 2 ? mark(db, n) : undone(n))));
  expect(await store.rows("select count(*) as marks, sum(mark % 2) as odd from marks")).toEqual([
    { marks: 50, odd: 50 },
  ]);
});

test.skipIf(SERVER_URL)("a long query on the embedded database leaves the server free", async () => {
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  await store.rows("select count(*) from generate_series(1, 2000000)");
  clearInterval(timer);
  expect(turns).toBeGreaterThan(5);
});
