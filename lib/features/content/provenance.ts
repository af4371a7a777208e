import { and, eq, sql } from "drizzle-orm";
import { arrayOf, type Db } from "@/db/database";
import { records } from "@/db/schema/ledger";
import { contentFields } from "@/lib/core/content/fields";
import type { LedgerRecord } from "@/lib/core/ledger/record";
import { readRecords } from "@/lib/features/ledger/read-records";
import type { Holding } from "./holdings";
import { toolFinder } from "./tool-finder";

/**
 * A row's date, position and tool decide when it expires, and no hash covers them.
 * Gives the holdings for which the record at that position says otherwise. `known` saves reading records again.
 */
export async function misdated(
  db: Db,
  chain: number,
  holdings: readonly Holding[],
  known: readonly LedgerRecord[],
): Promise<Set<Holding>> {
  const byPosition = new Map(known.map((record) => [record.position, record]));
  const elsewhere = holdings.map(({ position }) => position).filter((position) => !byPosition.has(position));
  if (elsewhere.length > 0) {
    const where = and(eq(records.chain, chain), sql`${records.position} = any(${arrayOf(elsewhere, "int")})`);
    for (const record of await readRecords(db, where)) byPosition.set(record.position, record);
  }
  const all = [...byPosition.values()];
  const toolOf = await toolFinder(db, chain, all);

  const brought = new Set<string>();
  for (const record of all) {
    const { position, receivedAt, event } = record;
    for (const { ref, contentClass, field } of contentFields(event)) {
      brought.add(`${position}/${Date.parse(receivedAt)}/${contentClass}/${ref.digest}/${toolOf(record, field)}`);
    }
  }
  return new Set(
    holdings.filter(
      ({ position, receivedAt, contentClass, digest, tool }) =>
        !brought.has(`${position}/${receivedAt.getTime()}/${contentClass}/${digest}/${tool}`),
    ),
  );
}
