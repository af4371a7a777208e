import { z } from "zod";
import { DIGEST_PATTERN, type Digest } from "@/lib/core/crypto";
import { isJsonObject } from "@/lib/core/json/value";
import { LIMITS } from "@/lib/core/limits";

/** Text that Postgres can hold as it is. */
export const storableText = z
  .string()
  .refine((text) => !text.includes("\0"), "must not hold a NUL character")
  .refine((text) => text.isWellFormed(), "must not hold half of a surrogate pair");

/** Structure: it stays in the record for as long as the record lives. */
export const name = storableText.min(1).max(LIMITS.nameLength);

export const digest = z.string().regex(DIGEST_PATTERN, "must be sha256: and 64 lower-case hex digits") as z.ZodType<
  Digest,
  Digest
>;

export const stepNumber = z.int().min(1).max(LIMITS.stepNumber);

/** A list of any length. It fails as a whole, since an issue for each item could fill the memory. */
export const stepNumbers = z
  .custom<number[]>(
    (given) => Array.isArray(given) && given.every((step) => stepNumber.safeParse(step).success),
    "must be a list of step numbers",
  )
  .meta({ type: "array", items: { type: "integer", minimum: 1, maximum: LIMITS.stepNumber } });

export const instant = z
  .string()
  .max(64)
  .overwrite((text) => text.toUpperCase())
  .pipe(z.iso.datetime({ offset: true, error: "must be an RFC 3339 time with a zone, such as 2027-01-02T09:30:00Z" }));

/** A bound of a filter. Postgres cannot read every year that a date can spell. */
export const moment = z
  .union([z.iso.date(), instant], { error: "must be a date such as 2027-01-02, or an RFC 3339 time" })
  .refine((text) => !/^(?:0000|[+-])/.test(new Date(text).toJSON()), "must be in the years 1 to 9999");

export const seconds = z.number().positive().max(3_200_000_000);

export const list = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item).max(LIMITS.listItems);

const mediaType = z
  .string()
  .max(200)
  .regex(/^[\w.+-]+\/[\w.+-]+(?: *;[ -~]*)?$/, "must be a media type, such as image/png");

export const content = z
  .union(
    [
      z.strictObject({ json: z.unknown().refine((value) => value !== undefined) }),
      z.strictObject({ text: z.string() }),
      z.strictObject({ base64: z.base64(), mediaType }),
      z.strictObject({ digest, size: z.int().min(0) }),
    ],
    { error: "must be one of {json}, {text}, {base64, mediaType} or {digest, size}" },
  )
  .meta({ id: "Content" });

export type Content = z.infer<typeof content>;

/** Values by name. They are counted before they are checked, and a record schema would drop `__proto__` unnoticed. */
export const named = <Value extends z.ZodType>(value: Value): z.ZodType<Record<string, z.output<Value>>> =>
  z
    .unknown()
    .refine((given) => !Object.hasOwn(Object(given), "__proto__"), "cannot hold the name __proto__")
    .refine(
      (given) => !isJsonObject(given) || Object.keys(given).length <= LIMITS.labels,
      `must hold at most ${LIMITS.labels} names`,
    )
    .pipe(z.record(name, value));

export const labels = named(
  z.union([storableText.max(LIMITS.nameLength), z.number(), z.boolean()], {
    error: "must be text, a number, true or false; send long numbers as text",
  }),
).meta({ type: "object", additionalProperties: { type: ["string", "number", "boolean"] } });

const NOT_AN_AMOUNT = 'must be an amount of zero or more, or {amount, currency}; send long decimals as text: "0.0125"';

const amount = z.union([z.number().min(0), z.string().regex(/^\d{1,20}(?:\.\d{1,20})?$/, NOT_AN_AMOUNT)]);
export const currency = z.string().regex(/^[A-Z]{3}$/, "must be three capital letters, such as USD");

export const cost = z.union([amount, z.strictObject({ amount, currency })], { error: NOT_AN_AMOUNT });

/** Why a person does something, in their own words. */
export const reasonText = storableText.trim().min(1, "Give a reason").max(4_000);

/** A short text that a person types, such as a project's name. */
export const title = storableText.trim().min(1, "Fill this in").max(200);
