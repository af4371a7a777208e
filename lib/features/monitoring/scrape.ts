import { setTimeout as sleep } from "node:timers/promises";
import { type SQL, sql } from "drizzle-orm";
import { Gauge, Registry } from "prom-client";
import { readLog } from "@/lib/features/log/read-log";
import { availabilityOf } from "@/lib/server/availability";
import type { Context } from "@/lib/server/context";

/** Well inside Prometheus's own ten seconds, so that the process's figures arrive even where the store's cannot. */
const PATIENCE_MS = 3_000;
/** Counting stops here, so that a scrape costs the same on any store. */
const MOST_COUNTED = 100_000;

type Reading = [name: string, help: string, value: number];

const BACKLOGS: [name: string, help: string, rows: SQL][] = [
  ["broken_runs", "Runs whose last check failed", sql`runs where integrity = 'broken'`],
  ["unchecked_runs", "Runs that have changed since their last check", sql`runs where integrity = 'unchecked'`],
  ["pending_erasures", "Erasures whose bytes are not yet gone", sql`erasures where status = 'pending'`],
  ["pending_alerts", "Alerts not yet delivered", sql`alert_deliveries where next_attempt_at is not null`],
  ["log_backlog_chains", "Chains whose head is not yet in the log", sql`log_backlog`],
  [
    "outbox_backlog_changes",
    "Commits to a run that some background job has not yet seen",
    sql`outbox where sequence is null or sequence > (select min(sequence) from outbox_cursors)`,
  ],
];

async function readStore(ctx: Context): Promise<Reading[]> {
  const counts = BACKLOGS.map(
    ([, , rows]) => sql`(select count(*) from (select from ${rows} limit ${MOST_COUNTED}) r)`,
  );
  const [row] = await ctx.db.rows<{ counts: number[] }>(
    sql`select json_build_array(${sql.join(counts, sql`, `)}) as counts`,
  );
  const { size, failure } = await readLog(ctx, ctx.db);
  return [
    ...BACKLOGS.map(([name, help], index): Reading => [name, help, row?.counts[index] as number]),
    ["log_leaves", "Leaves in the log", size],
    ["log_sound", "1 if the log agrees with every saved tree head", failure ? 0 : 1],
  ];
}

/** The process's metrics and the store's present state, in Prometheus's text format. */
export async function scrape(ctx: Context): Promise<{ text: string; contentType: string }> {
  const availability = availabilityOf(ctx);
  const store = await Promise.race([
    availability.untilOutage(() => readStore(ctx)).catch(() => undefined),
    sleep(PATIENCE_MS, undefined, { ref: false }),
  ]);
  const readings: Reading[] = [
    ["database_up", "1 if the database answered this scrape", store ? 1 : 0],
    ["clock_doubted", "1 while the system clock is in doubt, and the sweep waits", ctx.clock?.isDoubted ? 1 : 0],
    ["requests_under_way", "API requests not yet answered", availability.requests],
    ["request_body_bytes", "Request bodies held in memory", availability.bodyBytes],
    ...(store ?? []),
  ];
  const registry = Registry.merge(ctx.metrics ? [ctx.metrics.registry] : []);
  for (const [name, help, value] of readings) {
    new Gauge({ name: `intentlog_${name}`, help, registers: [registry] }).set(value);
  }
  return { text: await registry.metrics(), contentType: registry.contentType };
}
