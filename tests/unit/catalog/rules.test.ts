import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { diffPolicies, linesOfPolicy } from "@/lib/core/policies/diff";
import { findRules } from "@/lib/core/policies/find-rules";
import { normalPolicyText } from "@/lib/core/policies/source";
import { POLICY_LANGUAGES } from "@/lib/core/policies/views";
import { holds } from "../core/property";

const spansOf = (...given: Parameters<typeof findRules>) =>
  Object.fromEntries(findRules(...given).map(({ id, spans }) => [id, spans.join(" ")]));

test("a Rego rule is the top-level statement that returns its name", () => {
  const text = `${readFileSync("examples/policies/support.rego", "utf8")}# "rule": "commented"\nrule := "orders.read"\n`;
  expect(spansOf("rego", text)).toEqual({
    "no-permit": "3,3",
    "orders.read": "5,7 23,23",
    "refunds.under-limit": "9,14",
    "refunds.not-to-gift-cards": "16,19",
  });
});

test("in any other text, a rule is the paragraph that first names it in full", () => {
  const text = "- id: orders.read\n  tools: [a]\n- id: read\n  tools: [b]\n\n- id: 'two words'\n";
  expect(spansOf("text", text, ["read", "orders.read", "two words", "absent"])).toEqual({
    "orders.read": "1,2",
    read: "3,4",
    "two words": "6,6",
    absent: "",
  });
});

const anyPolicy = fc
  .array(fc.constantFrom("a", "b", "\n", "\r\n", '"', "\\", ";", "//", '"rule": "a"', '@id("b")', "+", "-", " "), {
    maxLength: 60,
  })
  .map((parts) => normalPolicyText(parts.join("")));

test("every span lies within its text, whatever the text", () => {
  holds(
    fc.property(anyPolicy, fc.constantFrom(...POLICY_LANGUAGES), (text, language) => {
      const spans = findRules(language, text, ["a"]).flatMap(({ spans }) => spans);
      return spans.every(([first, last]) => first >= 1 && first <= last && last <= linesOfPolicy(text).length);
    }),
  );
});

test("a diff's lines have their true numbers, and what it leaves out is the same on both sides", () => {
  holds(
    fc.property(anyPolicy, anyPolicy, (before, after) => {
      const lines = diffPolicies({ text: before, rules: [] }, { text: after, rules: [] }).hunks.flat();
      const unchanged = (text: string, side: "before" | "after") =>
        linesOfPolicy(text).filter((line, index) => {
          const shown = lines.find((one) => one[side] === index + 1);
          expect(shown?.text ?? line).toBe(line);
          return (shown?.change ?? "kept") === "kept";
        });
      expect(unchanged(before, "before")).toEqual(unchanged(after, "after"));
    }),
  );
});
