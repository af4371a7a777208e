"use server";

import { fieldsOf, signedInAction } from "@/app/_server/action";
import { price } from "@/lib/core/cost/prices";
import { describePriceReport } from "@/lib/core/cost/views";
import { tryParseJson } from "@/lib/core/json/parse";
import { validate } from "@/lib/core/validate";
import { changePrices } from "@/lib/features/prices/change-prices";
import { loadPriceFile } from "@/lib/features/prices/load-price-file";
import { authorise } from "@/lib/server/actor";

export const setPriceAction = signedInAction(async ({ ctx, actor }, form) => {
  authorise(actor, "prices.manage");
  const { tool, since, currency, perCall, perByte } = fieldsOf(form);
  const rates = { perCall: perCall?.trim() || undefined, perByte: perByte?.trim() || undefined };
  // Checked alone first, so that a fault is shown at its field.
  const checked = validate(price, { tool, since, currency: currency?.trim().toUpperCase(), ...rates });
  await changePrices(ctx, actor, { set: [checked] });
});

/** The price is named in JSON, since a form would change the line ends in a tool's name. */
export const removePriceAction = signedInAction(async ({ ctx, actor }, form) => {
  await changePrices(ctx, actor, { remove: [tryParseJson(fieldsOf(form).price ?? "")] });
});

export const loadPricesAction = signedInAction(async ({ ctx, actor }, form) => {
  const read = async (): Promise<Uint8Array> => new Uint8Array(await new Blob([form.get("file") ?? ""]).arrayBuffer());
  return { message: describePriceReport(await loadPriceFile(ctx, actor, read)) };
});
