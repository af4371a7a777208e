import { sql } from "drizzle-orm";
import { type Db, lockUntilCommit, rowSet } from "@/db/database";
import { keyOfPrice, type PriceChange, type PriceReport, priceChange } from "@/lib/core/cost/prices";
import { IntentlogError } from "@/lib/core/errors";
import { canonicalJson } from "@/lib/core/json/canonical";
import { LIMITS } from "@/lib/core/limits";
import { plural } from "@/lib/core/text";
import { validate } from "@/lib/core/validate";
import { recordAudit } from "@/lib/features/audit/record-audit";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { pricesOf } from "./list-prices";

export const PRICES_CHANGED = "prices.changed";

function refuseRepeats({ set, remove }: PriceChange): void {
  const seen = new Set<string>();
  for (const entry of [...set, ...remove]) {
    if (seen.has(keyOfPrice(entry))) {
      throw new IntentlogError("invalid_request", `The price of ${entry.tool} since ${entry.since} is given twice.`);
    }
    seen.add(keyOfPrice(entry));
  }
}

async function store(tx: Db, project: string, { set, remove }: PriceChange): Promise<void> {
  await tx.rows(sql`delete from prices where project = ${project}
    and (tool, since) in (select * from ${rowSet([...set, ...remove], "tool text, since date")})`);
  await tx.rows(sql`insert into prices (project, tool, since, currency, per_call, per_byte)
    select ${project}, * from ${rowSet(set, 'tool text, since date, currency text, "perCall" numeric, "perByte" numeric')}`);
}

/** Adds, corrects and removes prices, all or none. Costs are priced when they are read, so they follow at once. */
export async function changePrices(ctx: Context, actor: Actor, input: unknown): Promise<PriceReport> {
  authorise(actor, "prices.manage");
  const asked = validate(priceChange, input);
  refuseRepeats(asked);
  const { project } = actor;
  return ledgerTransaction(ctx, async (tx) => {
    await lockUntilCommit(tx, `prices:${project}`);
    const stored = new Map((await pricesOf(tx, project)).map((price) => [keyOfPrice(price), canonicalJson(price)]));
    const set = asked.set.filter((price) => stored.get(keyOfPrice(price)) !== canonicalJson(price));
    const remove = asked.remove.filter((price) => stored.has(keyOfPrice(price)));
    const added = set.filter((price) => !stored.has(keyOfPrice(price))).length;
    if (stored.size + added - remove.length > LIMITS.prices) {
      throw new IntentlogError("too_large", `A project can have ${plural(LIMITS.prices, "price")}. Remove some first.`);
    }
    if (set.length + remove.length > 0) {
      await store(tx, project, { set, remove });
      await recordAudit(ctx, tx, actor, { action: PRICES_CHANGED, details: { set, remove } });
    }
    return { added, corrected: set.length - added, unchanged: asked.set.length - set.length, removed: remove.length };
  });
}
