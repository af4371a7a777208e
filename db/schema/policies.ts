import { integer, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { PolicyLanguage, PolicyRule } from "@/lib/core/policies/views";
import { projectColumn } from "./projects";

/** The texts of the policies that agents run under. A trigger refuses changes. */
export const policyVersions = pgTable(
  "policy_versions",
  {
    project: projectColumn(),
    policySet: text().notNull(),
    version: text().notNull(),
    /** Of the audit record that holds the digests of the text and of the rules. */
    position: integer().notNull(),
    language: text().$type<PolicyLanguage>().notNull(),
    text: text().notNull(),
    rules: jsonb().$type<PolicyRule[]>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.project, table.policySet, table.version] })],
);
