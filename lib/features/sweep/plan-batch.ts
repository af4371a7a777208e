import { sql } from "drizzle-orm";
import { arrayOf, type Db } from "@/db/database";
import { isHeld, type Terms } from "@/lib/core/governance/terms";
import { DAY_MS, endOf, type RetentionPolicy } from "@/lib/core/retention";
import { type Holding, holdingOf } from "@/lib/features/content/holdings";
import { prolong } from "@/lib/features/content/prolong";
import { keyAfter, PIECES_AT_ONCE, type RowKey, storedRows } from "@/lib/features/content/wipe";
import { loadTerms } from "@/lib/features/retention/load-terms";
import { LAST_RECORD_AT } from "@/lib/features/retention/scopes";
import type { Run } from "@/lib/features/runs/find-run";
import type { Appointment } from "./due-runs";

/** Where a pass goes on: at a chain id, and inside a run that is larger than a batch. */
export interface SweepCursor {
  chain: number;
  /** A run is judged as of one moment throughout, so that purging what is derived from it once is enough. */
  within?: { after: RowKey; asOf: Date; isPurged: boolean; appointment: Appointment };
}

export interface Plan {
  expired: Holding[];
  toPurge: number[];
  /** Runs whose record window has run out. */
  toRemove: Run[];
  appointments: Appointment[];
  next: SweepCursor;
}

async function lastRecordTimes(db: Db, runs: readonly Run[]): Promise<Map<number, number>> {
  const ids = runs.map(({ chain }) => chain.id);
  const rows = await db.rows<{ id: number; ms: number | null }>(sql`
    select id, (extract(epoch from ${LAST_RECORD_AT}) * 1000)::bigint as ms from chains where id = any(${arrayOf(ids, "bigint")})`);
  return new Map(rows.flatMap(({ id, ms }) => (ms === null ? [] : [[id, ms]])));
}

/** Works out what one batch of these runs would remove. It only reads, so a dry run is this alone. */
export async function planBatch(db: Db, runs: readonly Run[], cursor: SweepCursor, moment: Date): Promise<Plan> {
  const plan: Plan = { expired: [], toPurge: [], toRemove: [], appointments: [], next: { chain: cursor.chain } };
  const allTerms = await loadTerms(db, runs, []);
  const lastRecordMs = await lastRecordTimes(db, runs);
  let visited = 0;

  for (const run of runs) {
    const { id, records } = run.chain;
    const terms = allTerms.get(id) as Terms;
    const { version, recordDays } = terms.history.at(-1) as RetentionPolicy;
    const within = id === cursor.chain ? cursor.within : undefined;
    const asOf = within?.asOf ?? moment;
    const recordsEndMs = (lastRecordMs.get(id) ?? Date.parse(run.state.lastHeardAt)) + recordDays * DAY_MS;
    // A release clears a held run's appointment. The weekly look is for one that came in the middle of the run.
    const dueMs = isHeld(terms) ? asOf.getTime() + 7 * DAY_MS : recordsEndMs;
    const appointment = { ...(within?.appointment ?? { chain: id, dueMs, records, policyVersion: version }) };

    const rows = await storedRows(db, id, within?.after);
    const before = plan.expired.length;
    const holdings = rows.map((row) => holdingOf(row, run, terms, asOf));
    await prolong(db, [run], holdings, asOf);
    for (const holding of holdings) {
      const atMs = endOf(holding.expiry);
      if (atMs <= asOf.getTime()) plan.expired.push(holding);
      else appointment.dueMs = Math.min(appointment.dueMs, atMs);
    }
    const hasExpired = plan.expired.length > before;
    if (hasExpired && !within?.isPurged) plan.toPurge.push(id);

    const after = keyAfter(rows);
    if (after) {
      const isPurged = hasExpired || within?.isPurged === true;
      return { ...plan, next: { chain: id, within: { after, asOf, isPurged, appointment } } };
    }
    if (!isHeld(terms) && recordsEndMs <= asOf.getTime()) plan.toRemove.push(run);
    else plan.appointments.push(appointment);
    plan.next = { chain: id + 1 };
    visited += rows.length;
    if (visited >= PIECES_AT_ONCE) break;
  }
  return plan;
}
