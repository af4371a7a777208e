import fc from "fast-check";
import { expect, test } from "vitest";
import { formatAmount, plainDecimal } from "@/lib/core/cost/decimal";
import { readPriceFile } from "@/lib/features/prices/read-price-file";
import { holds } from "../core/property";

const HEADER = "tool,since,currency,per_call,per_byte\n";
const PRICE = { tool: "pay", since: "2027-03-25", currency: "EUR", perCall: "1250.5", perByte: "0.0000001" };
const read = (text: string) => readPriceFile(Buffer.from(text));

test.each([
  `${HEADER}pay,2027-03-25,EUR,1250.5,0.0000001`,
  "\ufeffPrices 2027\r\n\r\nTool;Since;Currency;Per call;Per byte;Note\r\n;;;;;\r\n pay ;25.03.2027;eur;1.250,50;1E-07;x\r\n",
  'perByte\tperCall\tcurrency\tsince\ttool\r.0000001\t"1,250.50"\tEUR\t3/25/2027 0:00\tpay',
  `${HEADER}"pay","March 25, 2027",EUR,"1250,5",1e-7,,`,
])("%j is read as the same price", (text) => {
  expect(read(text)).toEqual([PRICE]);
});

test.each([
  [`${HEADER}\npay,01/02/2027,EUR,1,0`, 'Line 3: since "01/02/2027" could have the day or the month first'],
  [`${HEADER}pay,2027-01-02,EUR,"1,250",0`, 'Line 2: per_call "1,250" could be thousands or a fraction'],
  [`${HEADER}pay,2027-01-02,EUR,0,5,0`, "Line 2 has more cells than the header"],
  [`${HEADER}pay,2027-01-02,EUR,$1,0`, 'Line 2: per_call "$1" must be a decimal'],
  [`${HEADER}pay,2027-02-30,EUR,1,0`, 'Line 2: since "2027-02-30" must be a date'],
  [`${HEADER}pay,2027-01-02,EUR,,0`, "Line 2 has no price"],
  [`${HEADER}pay,2027-01-02,EUR,1`, "Line 2 has fewer cells than the header"],
  [`${HEADER}"pay,2027-01-02,EUR,1,0`, "a quotation mark is out of place"],
  ["tool,since,currency,per_cal,per_byte\npay,2027-01-02,EUR,1,0", "The header lacks the column per_call"],
  [HEADER, "no prices"],
  ["[]", "not a CSV table"],
])("%j is refused with its cause", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("no digit of an amount is lost, however it is spelt", () => {
  holds(
    fc.property(fc.bigInt(0n, 10n ** 35n), fc.integer({ min: 0, max: 40 }), (digits, places) => {
      const plain = plainDecimal(`${digits}e-${places}`)!;
      const [whole, fraction = ""] = plain.split(".");
      expect(BigInt(whole + fraction.padEnd(places, "0"))).toBe(digits);
      expect(plainDecimal(formatAmount(plain).replaceAll(",", ""))).toBe(plain);
    }),
  );
});
