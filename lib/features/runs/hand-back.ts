import type { Db } from "@/db/database";
import { decodeContent } from "@/lib/core/content/encode";
import { contentFields, mapContent, type Replaced } from "@/lib/core/content/fields";
import type { ContentRef } from "@/lib/core/content/ref";
import type { Content } from "@/lib/core/events/fields";
import type { LedgerRecord } from "@/lib/core/ledger/record";
import { liveBytes, liveReferences } from "@/lib/features/content/live-bytes";
import { referencesOf } from "@/lib/features/content/references";
import type { Context } from "@/lib/server/context";
import { codec } from "@/lib/server/crypto";
import type { Run } from "./find-run";

/** Puts content back in place of its references, for the run's own executor. What is gone stays a bare digest. */
export async function withContent<Value extends object>(
  ctx: Context,
  db: Db,
  run: Run,
  values: readonly Value[],
): Promise<Replaced<Value, ContentRef, Content>[]> {
  const digests = values.flatMap(contentFields).map(({ ref }) => ref.digest);
  const bytes = await liveBytes(ctx, db, run, digests);
  return values.map((value) => mapContent(value, (ref) => decodeContent(ref, bytes.get(ref.digest), codec)));
}

/** The same for records' events, in which each reference has its own window. */
export async function eventsWithContent<Found extends LedgerRecord>(
  ctx: Context,
  db: Db,
  run: Run,
  records: readonly Found[],
): Promise<Replaced<Found["event"], ContentRef, Content>[]> {
  const live = await liveReferences(ctx, db, referencesOf(run, records));
  return records.map(({ event }) =>
    mapContent<Found["event"], Content>(event, (ref) => decodeContent(ref, live.get(ref)?.bytes, codec)),
  );
}
