import { and, eq, gt, lt, or, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { runs } from "@/db/schema/runs";
import type { PivotTotals } from "@/lib/core/search/views";
import { chainsSharing, endmost, epochMs, type Pivot, sharing, sightingsOf } from "./sightings";

/** Seconds of work for a digest, and far less for the others. */
const MATCHES_COUNTED = 500_000;

interface Counted {
  runs: number;
  isCut: boolean;
  firstMs: number | null;
  lastMs: number | null;
}

/** Its times are those of the first and the last run to be stored. */
async function count(db: Db, project: string, pivot: Pivot, among: SQL | undefined, most: number): Promise<Counted> {
  // A facet has one row a run, all of this project, so its index alone can be counted.
  const matching =
    pivot.kind !== "digest" && !among
      ? sql`table shared`
      : sql`select chain from runs where ${and(eq(runs.project, project), among)} and chain in (table shared)`;
  const timeIn = (chain: SQL, end: "asc" | "desc"): SQL =>
    epochMs(sql`(select received_at from (${endmost(pivot, chain, end)}) found)`);
  const [counted] = await db.rows<Counted>(sql`
    with shared as (select chain from (${chainsSharing(project, pivot)}) found limit ${most})
    select runs, (select count(*) = ${most} from shared) as "isCut",
      ${timeIn(sql`oldest`, "asc")} as "firstMs", ${timeIn(sql`newest`, "desc")} as "lastMs"
    from (select count(*)::int as runs, min(chain) as oldest, max(chain) as newest from (${matching}) matching) ends`);
  return counted as Counted;
}

/** Over the project's runs that share it, and for which `among` holds. */
export async function totalsOf(
  db: Db,
  project: string,
  pivot: Pivot,
  { among, most = MATCHES_COUNTED }: { among?: SQL; most?: number } = {},
): Promise<PivotTotals> {
  const { firstMs, lastMs, runs: found, isCut } = await count(db, project, pivot, among, most);
  const counted = isCut ? { runs: found, partial: true as const } : { runs: found };
  if (firstMs === null || lastMs === null) return { ...counted, firstSeen: null, lastSeen: null };
  const [first, last] = [new Date(firstMs), new Date(lastMs)];
  // Only runs that were going on beyond those times can better them.
  const beyond = or(lt(runs.startedAt, first), gt(runs.lastHeardAt, last));
  const where = and(eq(runs.project, project), among, beyond, sharing(project, pivot, counted));
  const others = isCut ? [] : await db.orm.select({ chain: runs.chain }).from(runs).where(where);
  const sightings = await sightingsOf(
    db,
    pivot,
    others.map(({ chain }) => chain),
  );
  const seen = [...sightings.values()].flatMap(({ firstSeen, lastSeen }) => [firstSeen, lastSeen]);
  const times = [first.toISOString(), last.toISOString(), ...seen].sort();
  return { ...counted, firstSeen: times[0] ?? null, lastSeen: times.at(-1) ?? null };
}
