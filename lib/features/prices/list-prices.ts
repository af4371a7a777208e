import { type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import type { Price } from "@/lib/core/cost/prices";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";

export const priceList = (project: string): SQL => sql`to_json(array(
  select json_build_object('tool', tool, 'since', since, 'currency', currency, 'perCall', per_call::text, 'perByte', per_byte::text)
  from prices where project = ${project} order by tool collate "C", since))`;

export async function pricesOf(db: Db, project: string): Promise<Price[]> {
  const [row] = await db.rows<{ prices: Price[] }>(sql`select ${priceList(project)} as prices`);
  return row?.prices ?? [];
}

/** The whole table, by tool and day. */
export async function listPrices(ctx: Context, actor: Actor): Promise<Price[]> {
  authorise(actor, "runs.read");
  return pricesOf(ctx.db, actor.project);
}
