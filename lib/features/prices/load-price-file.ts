import type { PriceReport } from "@/lib/core/cost/prices";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { changePrices } from "./change-prices";
import { readPriceFile } from "./read-price-file";

/** Adds and corrects the prices in a CSV file. One that the file leaves out stays as it is. */
export async function loadPriceFile(ctx: Context, actor: Actor, read: () => Promise<Uint8Array>): Promise<PriceReport> {
  authorise(actor, "prices.manage");
  return changePrices(ctx, actor, { set: readPriceFile(await read()) });
}
