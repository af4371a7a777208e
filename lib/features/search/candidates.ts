import { type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { probesOf } from "@/lib/core/search/signature";
import type { Stretch } from "@/lib/features/ledger/look-up-records";
import { SEGMENT_RECORDS } from "./read-stretches";

const RUNS_AT_ONCE = 500;

/** A large signature is stored apart from its row, and `substring` fetches only the part that it needs. */
function mayHold(query: string): SQL {
  const probes = probesOf(query).map(
    ({ byte, mask }) =>
      sql`get_byte(substring(signature from ${byte}::int % octet_length(signature) + 1 for 1), 0) & ${mask}::int <> 0`,
  );
  return sql`(signature is null or ${sql.join([sql`true`, ...probes], sql` and `)})`;
}

/**
 * The stretches that may hold the text, in the next runs from `from` down: the segments that do not rule it out, and
 * all that the index has yet to reach. `lowest` is the last run looked at, or null if there were no more.
 */
export async function candidatesFrom(
  db: Db,
  among: SQL,
  query: string,
  from: number,
): Promise<{ stretches: Stretch[]; lowest: number | null }> {
  // One statement, so that a purge cannot come between reading the progress and reading the segments.
  const rows = await db.rows<{ chain: number; records: number; indexed: number; starts: string | null }>(sql`
    select chain, records, coalesce((select indexed from search_progress where chain = next.chain), 0) as indexed,
      (select string_agg(start::text, ',' order by start) from search_segments
        where chain = next.chain and ${mayHold(query)}) as starts
    from (select chain, records from runs join chains on chains.id = runs.chain
      where ${among} and chain <= ${from}::bigint and id <= ${from}::bigint order by chain desc limit ${RUNS_AT_ONCE}) next
    order by chain desc`);

  const stretches = rows.flatMap(({ chain, records, indexed, starts }) => {
    const upTo = (last: number, start: number): Stretch => ({
      chain,
      start,
      end: Math.min(last, start + SEGMENT_RECORDS - 1),
    });
    const found = starts?.split(",").map((start) => upTo(indexed, Number(start))) ?? [];
    for (let start = indexed + 1; start <= records; start += SEGMENT_RECORDS) found.push(upTo(records, start));
    return found;
  });
  return { stretches, lowest: rows[RUNS_AT_ONCE - 1]?.chain ?? null };
}
