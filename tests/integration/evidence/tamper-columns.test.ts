import { beforeAll, expect, test } from "vitest";
import { runOf } from "@/tests/support/events";
import { everyEvent } from "@/tests/support/every-event";
import { CHARGE } from "@/tests/support/resumable";
import { storeForFile } from "@/tests/support/store";
import { idOf, remove, verify, whileTampered } from "./support";

const store = storeForFile({ INTENTLOG_LOG_LEVEL: "silent" });
let run: { ref: string; id: number };
let removed: { ref: string; id: number };

/** Each table of evidence or of what is shown from it, with the rows to change. */
const TABLES = {
  chains: () => `id = ${run.id}`,
  records: () => `chain = ${run.id}`,
  seals: () => `chain = ${run.id}`,
  contents: () => `chain = ${run.id}`,
  runs: () => `chain = ${run.id}`,
  run_facets: () => `chain = ${run.id}`,
  tombstones: () => `chain = ${removed.id}`,
  spent_keys: () => `chain = ${removed.id}`,
  log_leaves: () => "true",
  tree_head: () => "true",
  retention_policies: () => "true",
  tool_effects: () => "true",
};

/** Bookkeeping that no page shows as evidence, and the last check's own result, which the next check replaces. */
const NOT_EVIDENCE = [
  "chains.revision",
  "tombstones.cleared",
  "runs.integrity",
  "runs.checked_at",
  "runs.checked_records",
  "runs.failures",
];

/** Other tables that name a chain. None is shown as verified. */
const OTHER_TABLES = [
  "outbox",
  "log_backlog",
  "integrity_passes",
  "content_passes",
  "doomed_objects",
  "erasure_runs",
  "sweep_schedule",
  "findings",
  "finding_scans",
  "alert_deliveries",
  "search_progress",
  "search_segments",
  "usage_runs",
  "run_costs",
  "run_rules",
  "grading_feed",
  // Held against the audit chain, as catalog/tampering.test.ts shows.
  "scores",
];

const CHANGES: Record<string, (column: string) => string> = {
  bigint: (column) => `coalesce(${column}, 0) + 1000`,
  integer: (column) => `coalesce(${column}, 0) + 1000`,
  smallint: (column) => `coalesce(${column}, 0) + 7`,
  boolean: (column) => `not coalesce(${column}, false)`,
  text: (column) => `coalesce(${column}, '') || 'x'`,
  bytea: (column) => `sha256(coalesce(${column}, ''))`,
  jsonb: () => `'{"changed": true}'`,
  "timestamp with time zone": (column) => `coalesce(${column}, now()) - interval '1 ms'`,
};

beforeAll(async () => {
  const { ref } = await store.key.record(everyEvent("victim", {}));
  run = { ref, id: await idOf(store, ref) };
  const first = runOf();
  const gone = (await store.key.record([first.started(), first.step(1, CHARGE)])).ref;
  await store.key.record([runOf().started({ restartOf: first.runId })]);
  await remove(store, gone);
  removed = { ref: gone, id: await idOf(store, gone) };
  await store.key.send("PUT", "/tools/effect", { tool: "name", effect: "read" });
  expect((await verify(store)).failures).toEqual([]);
});

test("an untouched store passes the very check that the changes below must fail", async () => {
  expect(await whileTampered(store, [])).toMatchObject({ ok: true, verified: 1, intact: 1, removed: 1 });
});

test("every table that names a chain is either in this test or known not to be evidence", async () => {
  const tables = await store.rows(
    "select table_name::text as name from information_schema.columns where table_schema = 'public' and column_name = 'chain'",
  );
  expect(tables.map(({ name }) => name).filter((name) => !(name in TABLES) && !OTHER_TABLES.includes(name))).toEqual(
    [],
  );
});

test.each(Object.keys(TABLES))("changing or clearing any column of %s is reported, with its place", async (table) => {
  const columns =
    await store.rows(`select column_name::text as name, data_type::text as type, is_nullable = 'YES' as nullable
    from information_schema.columns where table_schema = 'public' and table_name = '${table}' and is_generated = 'NEVER'`);
  expect(columns.length).toBeGreaterThan(0);
  for (const { name, type, nullable } of columns.filter(({ name }) => !NOT_EVIDENCE.includes(`${table}.${name}`))) {
    const column = `"${name}"`;
    const changed = CHANGES[type]!(column);
    const cases = [
      [changed, "not null"],
      ...(nullable
        ? [
            [changed, "null"],
            ["null", "not null"],
          ]
        : []),
    ];
    let tried = 0;
    for (const [value, was] of cases) {
      const [row] = await store.rows(
        `select ctid::text as place, * from ${table} where ${TABLES[table]()} and ${column} is ${was} order by ctid desc limit 1`,
      );
      if (!row) continue;
      tried++;
      const target = table === "runs" ? TABLES.runs() : `ctid = '${row.place}'`;
      const { failures } = await whileTampered(store, `update ${table} set ${column} = ${value} where ${target}`);
      const what = `${table}.${name} = ${value}, where it was ${was}`;
      expect(failures, what).not.toEqual([]);
      if (table === "records")
        expect(failures, what).toContainEqual(expect.objectContaining({ ref: run.ref, position: row.position }));
      else if ("chain" in row)
        expect(
          failures.map(({ ref }) => ref),
          what,
        ).toContain(row.chain === run.id ? run.ref : removed.ref);
    }
    expect(tried, name).toBeGreaterThan(0);
  }
});

test.each([
  ["runs", "state", () => `chain = ${run.id}`],
  ["tombstones", "tombstone", () => "true"],
  ["retention_policies", "policy", () => "true"],
])("changing any member of %s.%s is reported", async (table, column, where) => {
  const [{ value }] = await store.rows(`select ${column} as value from ${table} where ${where()}`);
  expect(Object.keys(value).length).toBeGreaterThan(5);
  for (const member of Object.keys(value)) {
    const change = `update ${table} set ${column} = jsonb_set(${column}, '{${member}}', '"x"') where ${where()}`;
    expect((await whileTampered(store, change)).ok, member).toBe(false);
  }
});

test("a result that was written in by hand lasts only until the next check", async () => {
  await store.tamper(
    `update runs set integrity = 'broken', checked_records = 0, failures = '[{}]' where chain = ${run.id}`,
  );
  await verify(store);
  const [row] = await store.rows(`select integrity, checked_records, failures from runs where chain = ${run.id}`);
  expect(row).toEqual({ integrity: "verified", checked_records: 15, failures: [] });
});
