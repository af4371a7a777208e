import { beforeAll, expect, test } from "vitest";
import { rebuildStore } from "@/lib/features/integrity/rebuild";
import { readPolicy } from "@/lib/features/policies/read-policy";
import { listScores } from "@/lib/features/scores/list-scores";
import { runOf } from "@/tests/support/events";
import { storeForFile } from "@/tests/support/store";
import { OPERATOR, remove, verify, whileTampered } from "../evidence/support";

const store = storeForFile({ INTENTLOG_LOG_LEVEL: "silent" });
let ref: string;

beforeAll(async () => {
  const score = { name: "safe", value: 0.1, grader: "g", version: "1" };
  const gone = (await store.key.record(runOf().whole(1))).ref;
  ref = (await store.key.record(runOf().whole(1))).ref;
  for (const run of [gone, ref]) await store.key.post(`/runs/${run}/scores`, score);
  await remove(store, gone);
  await store.key.post("/policies/versions", { version: "1", text: "allow: all", rules: ["all"] });
  const price = { tool: "a", since: "2027-01-01", currency: "USD", perCall: "1" };
  await store.key.post("/prices", { set: [price, { ...price, tool: "b" }] });
  await store.key.post("/prices", { set: [{ ...price, perCall: 0.5 }], remove: [{ tool: "b", since: price.since }] });
  expect((await verify(store)).failures).toEqual([]);
});

const CHANGES = {
  text: (column) => `${column} || 'x'`,
  jsonb: () => `'[]'`,
  other: (column) => `${column} + 1`,
};

test.each([
  ["policy_versions", "policy versions", "policy_set"],
  ["prices", "prices", "tool"],
  ["scores", "scores", "position"],
])("changing any column of %s, deleting a row or adding one fails verification", async (table, words, key) => {
  const columns = await store.rows(`select column_name::text as name, data_type::text as type
    from information_schema.columns where table_schema = 'public' and table_name = '${table}'`);
  const changed = ({ name, type }) => (CHANGES[type] ?? CHANGES.other)(name);
  const copy = columns.map((column) => (column.name === key ? changed(column) : column.name));
  for (const change of [
    ...columns.map((column) => `update ${table} set ${column.name} = ${changed(column)}`),
    `delete from ${table}`,
    `insert into ${table} (${columns.map(({ name }) => name)}) select ${copy} from ${table}`,
  ]) {
    const messages = (await whileTampered(store, change)).failures.map(({ message }) => message);
    expect(messages, change).toContain(`The ${words} do not match the audit chain.`);
  }
});

test("changing a score in the table and in the audit chain alike fails verification too", async () => {
  const both = ["update scores set value = 1", `update records set rest = replace(rest, '"value":0.1', '"value":1')`];
  expect((await whileTampered(store, both)).failures).toContainEqual(expect.objectContaining({ ref: "audit" }));
});

test("a changed text or score says so where it is read, and a rebuild mends the score", async () => {
  const actor = await store.key.actor();
  const text = await whileTampered(store, "update policy_versions set text = 'deny: all'", (ctx) =>
    readPolicy(ctx, actor, { version: "1" }),
  );
  expect(text.altered).toBe(true);
  await store.tamper("update scores set value = 1");
  expect(await listScores(store.ctx, actor, ref)).toMatchObject([{ value: 0.1, altered: true }]);
  await rebuildStore(store.ctx, OPERATOR);
  expect(await listScores(store.ctx, actor, ref)).toMatchObject([{ value: 0.1, altered: false }]);
  expect((await verify(store)).failures).toEqual([]);
});
