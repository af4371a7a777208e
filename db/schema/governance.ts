import { sql } from "drizzle-orm";
import { boolean, date, index, integer, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { countColumn, digestColumn, timeColumn } from "@/db/columns";
import type { Digest } from "@/lib/core/crypto";
import type { Certificate, ErasureStatus } from "@/lib/core/governance/certificate";
import type { ErasureScope, HoldScope, RunScope } from "@/lib/core/governance/scope";
import { projectColumn } from "./projects";

// A `position` here is that of the audit record which accounts for the row. Verification compares the two.
// A `reason` is the digest of that record's note, which is content.

/** A project's row is the lock that orders its policy changes, holds, erasures and sweeps. */
export const governanceClocks = pgTable("governance_clocks", {
  project: projectColumn().primaryKey(),
  moment: timeColumn().notNull(),
  /** Changes with the rules on what may be stored, so that an append decided under older rules fails. */
  intakeRevision: text().notNull().default(""),
});

export const holds = pgTable(
  "holds",
  {
    id: text().primaryKey(),
    project: projectColumn(),
    kind: text().$type<HoldScope["kind"]>().notNull(),
    value: text().notNull(),
    reason: digestColumn().notNull(),
    reviewDate: date().notNull(),
    placedAt: timeColumn().notNull(),
    placedBy: text().notNull(),
    position: integer().notNull(),
    releasedAt: timeColumn(),
    releasedBy: text(),
    releaseReason: digestColumn(),
    releasePosition: integer(),
  },
  (table) => [
    index("holds_by_position").on(table.project, table.position),
    index("holds_by_release").on(table.project, table.releasePosition),
  ],
);

/** What a hold covers, and since when. A hold on a case has a row for each run, and gains more. */
export const holdCovers = pgTable(
  "hold_covers",
  {
    hold: text().notNull(),
    project: text().notNull(),
    kind: text().$type<RunScope["kind"]>().notNull(),
    value: text().notNull(),
    since: timeColumn().notNull(),
    position: integer().notNull(),
  },
  (table) => [
    primaryKey({ name: "hold_covers_pkey", columns: [table.hold, table.kind, table.value] }),
    index("hold_covers_by_scope").on(table.project, table.kind, table.value),
    index("hold_covers_by_position").on(table.project, table.position),
  ],
);

/** An erasure stands for good: whatever comes into its scope later is kept as a digest only. */
export const erasures = pgTable(
  "erasures",
  {
    id: text().primaryKey(),
    project: projectColumn(),
    kind: text().$type<ErasureScope["kind"]>().notNull(),
    value: text().notNull(),
    /** Whether the runs' records go too. */
    records: boolean().notNull(),
    reason: digestColumn().notNull(),
    requestedAt: timeColumn().notNull(),
    requestedBy: text().notNull(),
    position: integer().notNull(),
    status: text().$type<ErasureStatus>().notNull(),
    /** Refs of runs outside the scope that were found to hold some of the same bytes. */
    copies: jsonb().$type<string[]>().notNull().default([]),
    certificate: jsonb().$type<Certificate>(),
  },
  (table) => [
    index("erasures_by_scope").on(table.project, table.kind, table.value),
    index("erasures_by_position").on(table.project, table.position),
    index("erasures_pending").on(table.requestedAt).where(sql`status = 'pending'`),
  ],
);

/** The runs that were in an erasure's scope when it was asked for, and how far it has got with each. */
export const erasureRuns = pgTable(
  "erasure_runs",
  {
    erasure: text().notNull(),
    chain: countColumn().notNull(),
    status: text().$type<ErasureStatus>().notNull(),
    /** A hold that comes after this keeps only the records. */
    begun: boolean().notNull().default(false),
    pieces: integer().notNull().default(0),
    bytes: countColumn().notNull().default(0),
    after: jsonb().$type<{ digest: Digest; class: number }>(),
  },
  (table) => [
    primaryKey({ name: "erasure_runs_pkey", columns: [table.erasure, table.chain] }),
    index("erasure_runs_pending").on(table.erasure, table.chain).where(sql`status = 'pending'`),
    index("erasure_runs_held").on(table.chain).where(sql`status = 'held'`),
  ],
);

/** Reasons in the audit chain that an erasure took with it, and comments that went with an expired run. */
export const erasedNotes = pgTable(
  "erased_notes",
  {
    project: text().notNull(),
    position: integer().notNull(),
    digest: digestColumn().notNull(),
    erasure: text().notNull(),
  },
  (table) => [
    primaryKey({ name: "erased_notes_pkey", columns: [table.project, table.position, table.digest] }),
    index("erased_notes_by_digest").on(table.project, table.digest),
  ],
);

/** Each batch of the sweep that removed something. */
export const sweeps = pgTable(
  "sweeps",
  {
    project: text().notNull(),
    position: integer().notNull(),
    asOf: timeColumn().notNull(),
    policyVersion: integer().notNull(),
    pieces: integer().notNull(),
    bytes: countColumn().notNull(),
    removedRuns: integer().notNull(),
  },
  (table) => [
    primaryKey({ name: "sweeps_pkey", columns: [table.project, table.position] }),
    index("sweeps_by_time").on(table.project, table.asOf),
  ],
);

/** When the sweep need next look at a run, unless the run or the policy changes. Losing a row costs one more look. */
export const sweepSchedule = pgTable("sweep_schedule", {
  chain: countColumn().primaryKey(),
  dueAt: timeColumn().notNull(),
  records: integer().notNull(),
  policyVersion: integer().notNull(),
});
