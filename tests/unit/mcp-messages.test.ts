import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { linesOf } from "@/lib/cli/mcp/lines";
import { membersOf } from "@/lib/cli/mcp/members";
import { readFromClient } from "@/lib/cli/mcp/messages";
import { effectOf } from "@/lib/cli/mcp/rules";

const SEEDED = { seed: 7, numRuns: 300 };
const awkward = fc.string({ unit: fc.constantFrom(...'"\\{}[],: a日\u2028') });
const valueText = fc
  .tuple(fc.oneof(fc.jsonValue(), awkward, fc.dictionary(awkward, fc.array(awkward))), fc.nat(2))
  .map(([value, indent]) => JSON.stringify(value, null, indent));

test("each member comes back as the exact text of its value", () => {
  const members = fc.uniqueArray(fc.tuple(awkward, valueText), { selector: ([key]) => key });
  fc.assert(
    fc.property(members, fc.constantFrom("", " ", "\t "), (given, gap) => {
      const text = `{${gap}${given.map(([key, value]) => `${JSON.stringify(key)}${gap}:${gap}${value}${gap}`)}}`;
      expect([...membersOf(text)!]).toEqual(given);
    }),
    SEEDED,
  );
});

test.each(['{"a":1,"a":1}', '{"a":1,"\\u0061":2}', '{"params":1,"paramſ":2}'])("%s has a key twice", (text) => {
  expect(membersOf(text)).toBeUndefined();
});

test("a tool call is known however its method is spelled", () => {
  const reading = readFromClient('{"ID":"x","Method":"tools\\/c\\u0061ll","params":{"name":"pay"}}');
  expect(reading).toMatchObject({ kind: "call", message: { id: '"x"', tool: "pay", argsText: "{}" } });
});

test("a batch without a tool call passes as it is", () => {
  const text = '[{"id":1,"method":"ping","params":{"path":"a\\\\u\\u00e9"}}]';
  expect(readFromClient(text)).toEqual({ kind: "other", message: { text } });
});

test("lines are the same wherever the bytes are cut", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(awkward), fc.nat(), fc.constantFrom("\n", "\r\n\n"), async (values, at, end) => {
      const lines = values.map((value) => JSON.stringify(value));
      const bytes = Buffer.from(`\ufeff${lines.join(end)}`);
      const cut = at % bytes.length;
      const read: string[] = [];
      const input = Readable.from([bytes.subarray(0, cut), bytes.subarray(cut)], { objectMode: false });
      for await (const line of linesOf(input)) read.push(line);
      expect(read).toEqual(lines);
    }),
    SEEDED,
  );
});

test("in a list only * is special, and once beats read", () => {
  const lists = { read: ["shop.*"], once: ["shop.pay"] };
  const effects = ["shop.get", "shop.pay", "shop_get", "a.shop.get"].map((tool) => effectOf(lists, tool).effect);
  expect(effects).toEqual(["read", "once", "repeatable", "repeatable"]);
});
