import { type SQL, sql } from "drizzle-orm";
import type { PgColumn } from "drizzle-orm/pg-core";
import { type Db, rowSet } from "@/db/database";
import { type Digest, digestHex } from "@/lib/core/crypto";
import { readRecords } from "./read-records";
import type { StoredRecord } from "./record-row";

// `offset 0` keeps each look-up an index probe, even where a young table has no statistics yet.
const probe = (wanted: SQL, match: SQL): SQL =>
  sql`select found.ctid from ${wanted}, lateral (select ctid from records where chain = r.chain and ${match} offset 0) found`;

const probed = (db: Db, probes: SQL, orderBy?: (SQL | PgColumn)[]): Promise<StoredRecord[]> =>
  readRecords(db, sql`ctid = any(array(${probes}))`, { orderBy });

/** The records that have one of these event ids or step numbers. */
export async function recordsNamed(
  db: Db,
  wanted: readonly { chain: number; id: string; step?: number }[],
): Promise<StoredRecord[]> {
  if (wanted.length === 0) return [];
  const set = rowSet(wanted, "chain bigint, id text, step int");
  return probed(db, sql`${probe(set, sql`event_id = r.id`)} union all ${probe(set, sql`step = r.step`)}`);
}

export interface Stretch {
  chain: number;
  start: number;
  end: number;
}

export function recordsOfStretches(
  db: Db,
  stretches: readonly Stretch[],
  orderBy?: (SQL | PgColumn)[],
): Promise<StoredRecord[]> {
  const wanted = rowSet(stretches, 'chain bigint, start int, "end" int');
  return probed(db, probe(wanted, sql`position between r.start and r."end"`), orderBy);
}

/** Every record of the steps that carry these keys. */
export async function recordsOfKeys(db: Db, wanted: readonly { ref: string; key: Digest }[]): Promise<StoredRecord[]> {
  if (wanted.length === 0) return [];
  const keys = rowSet(
    wanted.map(({ ref, key }) => ({ ref, key: digestHex(key) })),
    "ref text, key text",
  );
  const steps = sql`(select keyed.* from ${keys}, lateral (select chain, step from records
    where chain = (select id from chains where ref = r.ref) and key = decode(r.key, 'hex') offset 0) keyed) r`;
  return probed(db, probe(steps, sql`step = r.step`));
}
