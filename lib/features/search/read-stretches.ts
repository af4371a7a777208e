import { setImmediate as yieldToRequests } from "node:timers/promises";
import { desc, sql } from "drizzle-orm";
import { type Db, rowSet } from "@/db/database";
import { records } from "@/db/schema/ledger";
import { decodeText } from "@/lib/core/content/encode";
import { type ContentField, contentFields } from "@/lib/core/content/fields";
import type { ContentRef } from "@/lib/core/content/ref";
import { isDigest } from "@/lib/core/crypto";
import { partsOf } from "@/lib/core/parts";
import type { Holder } from "@/lib/features/content/holdings";
import { liveReferences } from "@/lib/features/content/live-bytes";
import { readRecords } from "@/lib/features/ledger/read-records";
import type { StoredRecord } from "@/lib/features/ledger/record-row";
import type { Context } from "@/lib/server/context";

export const SEGMENT_RECORDS = 256;
const BYTES_AT_ONCE = 1024 * 1024;

export interface Stretch {
  chain: number;
  start: number;
  end: number;
}

/** A record with its references to content. */
export interface Place {
  record: StoredRecord;
  fields: ContentField[];
}

/** The records of these stretches: the newest run first, and each run from its start. */
export async function placesIn(db: Db, stretches: readonly Stretch[]): Promise<Place[]> {
  const wanted = rowSet(stretches, 'chain bigint, start int, "end" int');
  const found = await readRecords(
    db,
    sql`ctid = any(array(select found.ctid from ${wanted}, lateral (select ctid from records
      where chain = r.chain and position between r.start and r."end" offset 0) found))`,
    { orderBy: [desc(records.chain), records.position] },
  );
  // An altered record may hold anything where a reference should be.
  return found.map((record) => ({
    record,
    fields: contentFields(record.event).filter(({ ref }) => isDigest(String(ref.digest))),
  }));
}

export const bytesAt = ({ fields }: Place): number => fields.reduce((sum, { ref }) => sum + (Number(ref.size) || 0), 0);

/** The places in order, a megabyte at a time, with the text of each live reference. The runs are of one project. */
export async function* withTexts(
  ctx: Context,
  db: Db,
  holders: ReadonlyMap<number, Holder>,
  all: readonly Place[],
): AsyncGenerator<{ places: Place[]; texts: Map<ContentRef, string> }> {
  for (const places of partsOf(all, BYTES_AT_ONCE, bytesAt)) {
    const wanted = places.flatMap(({ record, fields }) =>
      fields.map((field) => ({ ...field, record, holder: holders.get(record.chain) as Holder })),
    );
    const live = await liveReferences(ctx, db, wanted);
    yield { places, texts: new Map([...live].map(([ref, { bytes }]) => [ref, decodeText(bytes)])) };
    await yieldToRequests();
  }
}
