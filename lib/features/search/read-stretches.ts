import { setImmediate as yieldToRequests } from "node:timers/promises";
import { desc } from "drizzle-orm";
import type { Db } from "@/db/database";
import { records } from "@/db/schema/ledger";
import { decodeText } from "@/lib/core/content/encode";
import { type ContentField, contentFields } from "@/lib/core/content/fields";
import type { ContentRef } from "@/lib/core/content/ref";
import { isDigest } from "@/lib/core/crypto";
import { partsOf } from "@/lib/core/parts";
import type { Holder } from "@/lib/features/content/holdings";
import { liveReferences } from "@/lib/features/content/live-bytes";
import { recordsOfStretches, type Stretch } from "@/lib/features/ledger/look-up-records";
import type { StoredRecord } from "@/lib/features/ledger/record-row";
import type { Context } from "@/lib/server/context";

export const SEGMENT_RECORDS = 256;
const BYTES_AT_ONCE = 1024 * 1024;

/** A record with its references to content. */
export interface Place {
  record: StoredRecord;
  fields: ContentField[];
}

/** The records of these stretches: the newest run first, and each run from its start. */
export async function placesIn(db: Db, stretches: readonly Stretch[]): Promise<Place[]> {
  const found = await recordsOfStretches(db, stretches, [desc(records.chain), records.position]);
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
      fields.map((field) => Object.assign({ record, holder: holders.get(record.chain) as Holder }, field)),
    );
    const live = await liveReferences(ctx, db, wanted);
    yield { places, texts: new Map([...live].map(([ref, { bytes }]) => [ref, decodeText(bytes)])) };
    await yieldToRequests();
  }
}
