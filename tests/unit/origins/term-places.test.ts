import fc from "fast-check";
import { expect, test } from "vitest";
import { TermPlaces } from "@/lib/core/origins/term-places";

test("every term keeps all of its places in order, however far the lists have grown", () => {
  const pattern = fc.array(fc.nat(40), { minLength: 1, maxLength: 60 });
  const holds = fc.property(pattern, fc.integer({ min: 1, max: 150_000 }), (keys, length) => {
    const [places, expected] = [new TermPlaces(), new Map()];
    for (let place = 0; place < length; place++) {
      const key = `k${keys[place % keys.length]}`;
      places.add(key, place);
      if (!expected.has(key)) expected.set(key, []);
      expected.get(key).push(place);
    }
    for (const [key, list] of expected) {
      const term = places.termOf(key);
      expect(places.countBelow(term, length / 2)).toBe(list.filter((place) => place < length / 2).length);
      expect(list.findIndex((place, index) => places.at(term, index) !== place)).toBe(-1);
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 15 });
});
