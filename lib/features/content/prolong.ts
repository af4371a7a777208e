import { sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { contentFields } from "@/lib/core/content/fields";
import { latestExpiry, ownExpiry, toolsMatter } from "@/lib/core/governance/piece-expiry";
import { endOf } from "@/lib/core/retention";
import { readRecords } from "@/lib/features/ledger/read-records";
import { digestArray } from "@/lib/features/retention/scopes";
import type { Holder, Holding } from "./holdings";
import { toolFinder } from "./tool-finder";

async function prolongInRun(db: Db, { chain, state }: Holder, ended: readonly Holding[], now: Date): Promise<void> {
  const byKey = new Map(ended.map((holding) => [`${holding.contentClass}/${holding.digest}`, holding]));
  const digests = digestArray(ended.map(({ digest }) => digest));
  const records = await readRecords(
    db,
    sql`chain = ${chain.id} and (digest = any(${digests}) or observation = any(${digests}))`,
  );
  const toolOf = await toolFinder(db, chain.id, records);
  for (const record of records) {
    for (const { ref, contentClass, field } of contentFields(record.event)) {
      const holding = byKey.get(`${contentClass}/${ref.digest}`);
      if (!holding || ref.withheld) continue;
      const [tool, receivedAt] = [toolOf(record, field) ?? null, new Date(record.receivedAt)];
      const own = ownExpiry(holding.terms, state, { contentClass, position: record.position, receivedAt, tool });
      const latest = latestExpiry(holding.terms, holding);
      const expiry = endOf(own) < endOf(latest) ? own : latest;
      if (endOf(expiry) <= endOf(holding.expiry)) continue;
      holding.expiry = expiry;
      holding.isLive = now.getTime() < endOf(expiry);
    }
  }
}

/**
 * A row is filed under one event, and another that brought the same bytes may have a longer window, by its tool.
 * This keeps such rows live for that event. It reads records only for a row that has ended and still has its bytes.
 */
export async function prolong(
  db: Db,
  holders: readonly Holder[],
  holdings: readonly Holding[],
  now: Date,
): Promise<void> {
  const ended = holdings.filter((holding) => {
    const { isLive, hasBytes, erasure, terms } = holding;
    return !isLive && hasBytes && !erasure && toolsMatter(terms) && now.getTime() < endOf(latestExpiry(terms, holding));
  });
  for (const holder of ended.length > 0 ? holders : []) {
    const own = ended.filter(({ chain }) => chain === holder.chain.id);
    if (own.length > 0) await prolongInRun(db, holder, own, now);
  }
}
