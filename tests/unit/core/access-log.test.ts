import fc from "fast-check";
import { expect, test } from "vitest";
import { groupReads } from "@/lib/core/access-log";

const entry = fc.record({
  action: fc.constantFrom("content.read", "content.read", "content.opened", "run.halted"),
  sender: fc.constantFrom("user:a", "user:b"),
  target: fc.constantFrom("one", "two"),
  reason: fc.constantFrom(null, "Audit"),
});

test("folding reads hides no entry, mixes no people, runs or reasons, and moves no read past a change", () => {
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 40, size: "max" }), (given) => {
      const entries: any[] = given.map((one, position) => ({ ...one, position }));
      const groups = groupReads(entries);
      expect(groups.flat().sort((a, b) => a.position - b.position)).toEqual(entries);
      for (const [first, ...others] of groups) {
        for (const other of others) {
          expect(other).toEqual({ ...first, action: "content.read", position: other.position });
          expect(entries.slice(first.position, other.position).map(({ action }) => action)).not.toContain("run.halted");
        }
      }
    }),
    { seed: 1 },
  );
});
