import { sql } from "drizzle-orm";
import { boolean, date, index, integer, numeric, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { bytesColumn, countColumn } from "@/db/columns";

// All derived from records. `key` is a hash of what a row is about, since several names do not fit an index entry.

/** How far each run has been counted, and under which names it stands in the totals. */
export const usageRuns = pgTable(
  "usage_runs",
  {
    chain: countColumn().primaryKey(),
    counted: integer().notNull().default(0),
    due: boolean().notNull().default(true),
    project: text().notNull(),
    task: text().notNull().default(""),
    agent: text().notNull().default(""),
    termination: text().notNull().default("open"),
  },
  (table) => [
    index("usage_runs_due").on(table.chain).where(sql`due`),
    index("usage_runs_by_project").on(table.project, table.chain),
    index("usage_runs_by_task").on(table.project, table.task, table.chain),
  ],
);

const costColumns = () => ({
  calls: countColumn().notNull(),
  free: countColumn().notNull(),
  bytes: numeric().notNull(),
  amount: numeric().notNull(),
  day: date().notNull(),
  key: bytesColumn().notNull(),
  tool: text().notNull(),
  /** Of the reported amount. Null for calls that reported none, which are priced when they are read. */
  currency: text(),
});

const ruleColumns = () => ({
  allowed: countColumn().notNull(),
  denied: countColumn().notNull(),
  day: date().notNull(),
  key: bytesColumn().notNull(),
  policySet: text().notNull(),
  version: text().notNull(),
  rule: text().notNull(),
});

export const runCosts = pgTable("run_costs", { chain: countColumn().notNull(), ...costColumns() }, (table) => [
  primaryKey({ name: "run_costs_pkey", columns: [table.chain, table.day, table.key] }),
]);

export const dailyCosts = pgTable(
  "daily_costs",
  { ...costColumns(), project: text().notNull(), agent: text().notNull(), termination: text().notNull() },
  (table) => [primaryKey({ name: "daily_costs_pkey", columns: [table.project, table.day, table.key] })],
);

export const runRules = pgTable("run_rules", { chain: countColumn().notNull(), ...ruleColumns() }, (table) => [
  primaryKey({ name: "run_rules_pkey", columns: [table.chain, table.day, table.key] }),
]);

export const dailyRules = pgTable("daily_rules", { ...ruleColumns(), project: text().notNull() }, (table) => [
  primaryKey({ name: "daily_rules_pkey", columns: [table.project, table.day, table.key] }),
]);
