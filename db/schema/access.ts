import { index, integer, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { countColumn, digestColumn, timeColumn } from "@/db/columns";
import type { Role, Scope } from "@/lib/core/access";
import { projectColumn, projects } from "./projects";
import { userColumn } from "./sign-in";

export const members = pgTable(
  "members",
  {
    project: projectColumn(),
    userId: userColumn(),
    roles: jsonb().$type<Role[]>().notNull(),
    createdAt: timeColumn().notNull(),
  },
  (table) => [primaryKey({ columns: [table.project, table.userId] }), index("members_by_user").on(table.userId)],
);

export const apiKeys = pgTable("api_keys", {
  id: text().primaryKey(),
  project: projectColumn(),
  name: text().notNull(),
  secretDigest: digestColumn().notNull().unique(),
  scopes: jsonb().$type<Scope[]>().notNull(),
  createdAt: timeColumn().notNull(),
  revokedAt: timeColumn(),
});

/** Links that work once. Using one deletes it. */
export const links = pgTable("links", {
  id: text().primaryKey(),
  purpose: text().$type<"setup" | "invitation" | "sign_in">().notNull(),
  tokenDigest: digestColumn().notNull().unique(),
  project: text().references(() => projects.id),
  email: text(),
  roles: jsonb().$type<Role[]>(),
  expiresAt: timeColumn().notNull(),
});

/** A person has given a reason to read a run's content, and need not give another until this ends. */
export const contentPasses = pgTable(
  "content_passes",
  {
    chain: countColumn().notNull(),
    userId: userColumn(),
    /** Of the reason, whose text the audit chain holds. */
    reason: digestColumn().notNull(),
    expiresAt: timeColumn().notNull(),
  },
  (table) => [primaryKey({ columns: [table.chain, table.userId] })],
);

/** Recent wrong passwords. An account and a source are keyed hashes, since people type anything into those fields. */
export const signInAttempts = pgTable(
  "sign_in_attempts",
  { account: text().notNull(), source: text().notNull(), count: integer().notNull(), endsAt: timeColumn().notNull() },
  (table) => [primaryKey({ columns: [table.account, table.source] })],
);
