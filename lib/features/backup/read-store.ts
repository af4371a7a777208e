import { sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { sequencesOf, type Table } from "@/db/dump/catalog";
import { inBatches, rowsOf } from "@/db/dump/read-rows";
import { inParallel, openContentBucket } from "@/lib/features/content/objects";
import type { Bucket } from "@/lib/server/s3";
import type { Settings } from "@/lib/server/settings";
import type { Entry, Totals } from "./format";

/** What an object weighs in a batch besides its bytes, so that a batch makes only so many requests. */
export const REQUEST_WEIGHT = sql.raw("4096");

/** All that a frozen transaction sees, and the objects that it refers to. It counts into `totals` as it goes. */
export async function* readStore(tx: Db, tables: Table[], settings: Settings, totals: Totals): AsyncGenerator<Entry> {
  for (const table of tables) {
    for await (const rows of rowsOf(tx, table)) {
      totals.rows += rows.length;
      if (table.name === "runs") totals.runs += rows.length;
      yield { type: "rows", table: table.name, rows };
    }
  }
  yield { type: "sequences", sequences: await sequencesOf(tx) };

  let bucket: Bucket | undefined;
  const stored = sql`select object, object_size + ${REQUEST_WEIGHT} from contents where object is not null`;
  for await (const keys of inBatches(tx, stored)) {
    const found = await inParallel(keys, async (key) => {
      bucket ??= openContentBucket(settings);
      const bytes = await bucket.get(key);
      return bytes ? [{ key, base64: Buffer.from(bytes).toString("base64") }] : [];
    });
    const objects = found.flat();
    totals.objects += objects.length;
    totals.missingObjects += keys.length - objects.length;
    yield { type: "objects", objects };
  }
  yield { type: "end", totals };
}
