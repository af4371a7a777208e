import { z } from "zod";
import { currency, name } from "@/lib/core/events/fields";
import { LIMITS } from "@/lib/core/limits";
import { plainDecimal } from "./decimal";

export const day = z.iso
  .date("must be a date such as 2027-01-02")
  .refine((text) => !text.startsWith("0000"), "must be in the years 1 to 9999");

const NOT_A_PRICE = "must be a decimal of zero or more, such as 0.0125, with at most 20 digits each side of the point";

const rate = z
  .union([z.string(), z.number()], { error: NOT_A_PRICE })
  .transform((given) => plainDecimal(String(given)) ?? "")
  .pipe(z.string().regex(/^\d{1,20}(?:\.\d{1,20})?$/, NOT_A_PRICE));

export const priceKey = z.strictObject({
  tool: name,
  since: day.describe("The first UTC day on which it applies. It lasts until the tool's next price"),
});

export const price = priceKey.extend({
  currency,
  perCall: rate.default("0"),
  perByte: rate.default("0").describe("For each byte of the arguments"),
});

export const priceChange = z.strictObject({
  set: z.array(price).max(LIMITS.prices).default([]).describe("Each replaces the price of the same tool and day"),
  remove: z.array(priceKey).max(LIMITS.prices).default([]),
});

export type Price = z.output<typeof price>;
export type PriceKey = z.output<typeof priceKey>;
export type PriceChange = z.output<typeof priceChange>;

export interface PriceReport {
  added: number;
  corrected: number;
  unchanged: number;
  removed: number;
}

export const keyOfPrice = ({ tool, since }: PriceKey): string => `${since} ${tool}`;
