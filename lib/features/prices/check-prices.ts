import { sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { keyOfPrice, type Price, priceChange } from "@/lib/core/cost/prices";
import { canonicalJson } from "@/lib/core/json/canonical";
import { auditLength, entriesOf } from "@/lib/features/audit/read-entries";
import { PRICES_CHANGED } from "./change-prices";
import { priceList } from "./list-prices";

const CHANGES_AT_ONCE = 20;

/** Whether the table is what the audit chain's changes add up to. */
export async function pricesMatchAudit(db: Db, project: string): Promise<boolean> {
  // In one statement, so that a change beside the check cannot look like damage.
  const [snapshot] = await db.rows<{ stored: Price[]; upTo: number }>(
    sql`select ${priceList(project)} as stored, ${auditLength(project)} as "upTo"`,
  );
  const { stored = [], upTo = 0 } = snapshot ?? {};
  const expected = new Map<string, string>();
  for await (const batch of entriesOf(db, { project, action: PRICES_CHANGED, upTo }, CHANGES_AT_ONCE)) {
    for (const { event } of batch) {
      const change = priceChange.safeParse(event.details).data;
      if (!change) return false;
      for (const price of change.remove) expected.delete(keyOfPrice(price));
      for (const price of change.set) expected.set(keyOfPrice(price), canonicalJson(price));
    }
  }
  return (
    stored.length === expected.size && stored.every((price) => expected.get(keyOfPrice(price)) === canonicalJson(price))
  );
}
