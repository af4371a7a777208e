import { sql } from "drizzle-orm";
import { boolean, index, integer, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { countColumn, timeColumn } from "@/db/columns";
import type { FacetKind } from "@/lib/core/run/facets";
import type { Integrity, Outcome } from "@/lib/core/run/outcome";
import type { RunState } from "@/lib/core/run/state";
import type { IntegrityFailure } from "@/lib/core/run/views";

/** Derived from records: each run's state, with copies of the parts that lists and charts filter on. */
export const runs = pgTable(
  "runs",
  {
    chain: countColumn().primaryKey(),
    startedAt: timeColumn().notNull(),
    lastHeardAt: timeColumn().notNull(),
    steps: integer().notNull(),
    denials: integer().notNull(),
    errors: integer().notNull(),
    project: text().notNull(),
    outcome: text().$type<Outcome>().notNull(),
    state: jsonb().$type<RunState>().notNull(),
    integrity: text().$type<Integrity>().notNull().default("unchecked"),
    checkedAt: timeColumn(),
    checkedRecords: integer().notNull().default(0),
    /** A column, since an index that named `state` would have to be written at every append. */
    hasGaps: boolean().generatedAlwaysAs(sql`state -> 'gaps' <> '[]'`),
    failures: jsonb().$type<IntegrityFailure[]>().notNull().default([]),
  },
  (table) => [
    index("runs_by_start").on(table.project, table.startedAt, table.chain),
    index("runs_by_outcome").on(table.project, table.outcome, table.startedAt, table.chain),
    index("runs_with_gaps").on(table.project, table.startedAt, table.chain).where(sql`has_gaps`),
    index("runs_with_denials").on(table.project, table.startedAt, table.chain).where(sql`denials > 0`),
    index("runs_with_errors").on(table.project, table.startedAt, table.chain).where(sql`errors > 0`),
    index("runs_in_question").on(table.integrity, table.chain).where(sql`integrity <> 'verified'`),
  ],
);

/** Derived from records: one row for each run and value that it can be found by. */
export const runFacets = pgTable(
  "run_facets",
  {
    chain: countColumn().notNull(),
    project: text().notNull(),
    kind: text().$type<FacetKind>().notNull(),
    value: text().notNull(),
  },
  (table) => [
    primaryKey({ name: "run_facets_pkey", columns: [table.chain, table.kind, table.value] }),
    index("run_facets_by_value").on(table.project, table.kind, table.value, table.chain),
  ],
);
