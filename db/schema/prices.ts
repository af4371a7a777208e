import { date, numeric, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { projectColumn } from "./projects";

/** What the audit chain's price changes add up to. Verification works it out again and compares. */
export const prices = pgTable(
  "prices",
  {
    project: projectColumn(),
    tool: text().notNull(),
    since: date().notNull(),
    currency: text().notNull(),
    perCall: numeric().notNull(),
    perByte: numeric().notNull(),
  },
  (table) => [primaryKey({ columns: [table.project, table.tool, table.since] })],
);
