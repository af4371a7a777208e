import { bigserial, doublePrecision, index, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { countColumn } from "@/db/columns";

/** An index of the scores in the audit chain, against which verification holds it. */
export const scores = pgTable(
  "scores",
  {
    chain: countColumn().notNull(),
    value: doublePrecision().notNull(),
    /** In the project's audit chain. */
    position: integer().notNull(),
    project: text().notNull(),
    name: text().notNull(),
    grader: text().notNull(),
  },
  (table) => [
    primaryKey({ name: "scores_pkey", columns: [table.project, table.position] }),
    index("scores_by_run").on(table.chain, table.position),
    index("scores_by_value").on(table.project, table.name, table.value),
  ],
);

/** Sealed runs in the order that graders get them. Unlike the outbox, it keeps a row for as long as the run lives. */
export const gradingFeed = pgTable(
  "grading_feed",
  { chain: countColumn().primaryKey(), place: bigserial({ mode: "number" }).notNull(), project: text().notNull() },
  (table) => [index("grading_feed_in_order").on(table.project, table.place)],
);
