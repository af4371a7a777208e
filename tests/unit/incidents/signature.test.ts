import fc from "fast-check";
import { expect, test } from "vitest";
import { createWorkload } from "@/bench/harness/workload";
import { matcherOf } from "@/lib/core/search/readings";
import { probesOf, SignatureBuilder } from "@/lib/core/search/signature";
import { holds } from "@/tests/unit/core/property";

function signatureOf(...texts: string[]) {
  const builder = new SignatureBuilder(texts.join("").length);
  for (const text of texts) builder.add(text);
  return builder.finish();
}

const mayHold = (signature: Uint8Array, query: string) =>
  probesOf(query).every(({ byte, mask }) => signature[byte % signature.length]! & mask);

const text = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: fc.constantFrom(...'\\"nu0aAΣσİé\n/ ') }));
const asciiJson = (value: string) =>
  JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
const spelling = fc.constantFrom(String, JSON.stringify, asciiJson, (value: string) =>
  JSON.stringify(asciiJson(value)),
);

test("any part of a text is found and never ruled out, however JSON has spelt it", () => {
  holds(
    fc.property(text, text, text, spelling, (before, query, after, spell) => {
      const content = spell(before + query + after);
      expect(matcherOf(query)(content)).toBe(true);
      expect(mayHold(signatureOf("other text", content), query)).toBe(true);
    }),
    2_000,
  );
});

test.each([
  ["gb29nwbk", "GB29NWBK", true],
  ["ΟΔΟΣ", "οδοσκοπιο", true],
  ["a.c", "abc", false],
  ["100%", "1000", false],
])("%s in %s is %s", (query, content, found) => {
  expect(matcherOf(query)(content)).toBe(found);
});

test("a hundred steps of varied words take under 400 bytes each, and rule out nearly every absent account or word", () => {
  const signature = signatureOf(...[...createWorkload(1).steps(100)].flatMap(({ args, result }) => [args, result]));
  expect(signature.length / 100).toBeLessThan(400);
  const absent = Array.from({ length: 1_000 }, (_, index) => `DE${(index + 1) * 7_919_370_400_441}`);
  expect(absent.filter((account) => mayHold(signature, account)).length).toBeLessThan(5);
  const words = Array.from({ length: 5_000 }, (_, index) => (36 ** 6 + index * 7_919_371).toString(36));
  expect(words.filter((word) => mayHold(signature, word)).length).toBeLessThan(50);
});
