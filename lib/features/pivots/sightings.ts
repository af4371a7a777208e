import { type SQL, sql } from "drizzle-orm";
import { digestBytes } from "@/db/columns";
import { arrayOf, type Db } from "@/db/database";
import { runs } from "@/db/schema/runs";
import { type Digest, digestHex } from "@/lib/core/crypto";
import type { PivotKind, PivotTotals, Sighting } from "@/lib/core/search/views";
import { holdersOf } from "@/lib/features/retention/scopes";
import { chainsWithFacet } from "@/lib/features/runs/list-runs";

export interface Pivot {
  kind: PivotKind;
  value: string;
}

const COMMON_FROM_RUNS = 2_000;

const COLUMNS = { tool: sql`tool`, rule: sql`rule`, version: sql`policy_version` };

/** Selects `chain`, perhaps more than once and of other projects too. A digest stays a run's after its bytes are gone. */
export const chainsSharing = (project: string, { kind, value }: Pivot): SQL =>
  kind === "digest" ? holdersOf(value as Digest) : chainsWithFacet(project, kind, value);

/** True of the rows of `runs` that share it. Where many have a digest, it is quicker to ask run by run. */
export function sharing(project: string, pivot: Pivot, totals: Pick<PivotTotals, "runs" | "partial">): SQL {
  const isCommon = totals.partial || totals.runs >= COMMON_FROM_RUNS;
  if (pivot.kind !== "digest" || !isCommon) return sql`${runs.chain} in (${chainsSharing(project, pivot)})`;
  return sql`exists (select from contents where chain = ${runs.chain} and digest = ${digestBytes(pivot.value as Digest)}::bytea offset 0)`;
}

/** True of the rows of `records` that have it. */
function recordHas({ kind, value }: Pivot): SQL {
  if (kind !== "digest") return sql`${COLUMNS[kind]} = ${value}`;
  const digest = value as Digest;
  return sql`(${digestBytes(digest)}::bytea in (digest, observation) or strpos(rest, ${digestHex(digest)}) > 0)`;
}

export const epochMs = (time: SQL): SQL => sql`(extract(epoch from ${time}) * 1000)::bigint`;

const iso = (ms: number): string => new Date(ms).toISOString();

/** The run's first or last record that has it, or none. */
export const endmost = (pivot: Pivot, chain: SQL, end: "asc" | "desc"): SQL => sql`
  select position, step, received_at from records where records.chain = ${chain} and ${recordHas(pivot)}
  order by position ${sql.raw(end)} limit 1`;

export async function sightingsOf(db: Db, pivot: Pivot, chains: readonly number[]): Promise<Map<number, Sighting>> {
  const rows = await db.rows<{ id: number; step: number | null; position: number; first: number; last: number }>(sql`
    select id, earliest.step, earliest.position,
      ${epochMs(sql`earliest.received_at`)} as first, ${epochMs(sql`latest.received_at`)} as last
    from unnest(${arrayOf(chains, "bigint")}) id,
      lateral (${endmost(pivot, sql`id`, "asc")}) earliest, lateral (${endmost(pivot, sql`id`, "desc")}) latest`);
  return new Map(
    rows.map(({ id, step, position, first, last }) => [
      id,
      { step, position, firstSeen: iso(first), lastSeen: iso(last) },
    ]),
  );
}
