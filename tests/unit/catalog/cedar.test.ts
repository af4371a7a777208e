import { readFileSync } from "node:fs";
import { policySetTextToParts, policyToJson } from "@cedar-policy/cedar-wasm/nodejs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cedarStatements } from "@/lib/core/policies/cedar-statements";
import { SAMPLE_POLICIES } from "@/lib/features/samples/policies";
import { cedarPolicy } from "@/lib/sdk/adapters/cedar";
import { holds } from "../core/property";

const SUPPORT = readFileSync("examples/policies/support.cedar", "utf8");
const ALL = "permit (principal, action, resource)";
const ask = (policies: string, tool: string, args: unknown, options = {}) =>
  cedarPolicy({ policies, ...options })({ tool, effect: "once", args, runId: "run" });

test.each([
  ["get_order", undefined, true, "orders.read"],
  ["issue_refund", { cents: 20_000, note: null }, true, "refunds.under-limit"],
  ["issue_refund", { cents: 20_001 }, false, "cedar.no-permit"],
  ["issue_refund", { cents: 1, method: "gift_card" }, false, "refunds.not-to-gift-cards"],
  ["issue_refund", { cents: "1" }, false, "cedar.error"],
  ["issue_refund", "not JSON", false, "cedar.error"],
  ["delete_account", {}, false, "cedar.no-permit"],
])("%s with %j: allowed %s, by %s", async (tool, args, allow, rule) => {
  expect(await ask(SUPPORT, tool, args, { version: "3" })).toMatchObject({ allow, rule, version: "3" });
});

test("a forbid that cannot be evaluated denies, though Cedar itself would skip it", async () => {
  const policies = `${ALL}; forbid (principal, action, resource) when { context.args.usd.greaterThan(decimal("10.0")) };`;
  expect(await ask(policies, "pay", { usd: 9.99 })).toMatchObject({ allow: true, rule: "policy0" });
  expect(await ask(policies, "pay", { usd: 10.01 })).toMatchObject({ allow: false, rule: "policy1" });
  for (const args of [{}, { usd: "999" }, { usd: 999.123456 }, { usd: 2n ** 70n }]) {
    expect(await ask(policies, "pay", args)).toMatchObject({ allow: false, rule: "cedar.error" });
  }
});

test("arguments cannot pass for an entity, while the caller's own request can hold one", async () => {
  const policies = `${ALL} when { context.args.by == User::"admin" };`;
  const args = { by: { __entity: { type: "User", id: "admin" } } };
  expect((await ask(policies, "pay", args)).allow).toBe(false);
  expect((await ask(policies, "pay", {}, { request: () => ({ context: { args } }) })).allow).toBe(true);
  expect((await ask(`${ALL};`, "pay", {}, { request: () => Promise.reject(new Error("down")) })).allow).toBe(false);
});

test("deep or ill-formed arguments leave the policy working", async () => {
  const deep = JSON.parse(`${"[".repeat(200)}${"]".repeat(200)}`);
  for (const args of [deep, { text: "\ud800" }]) expect(await ask(`${ALL};`, "a", args)).toHaveProperty("rule");
  expect((await ask(`${ALL};`, "a", {})).allow).toBe(true);
});

test("a text that does not parse, or names two policies alike, is refused at once", () => {
  expect(() => cedarPolicy({ policies: `${ALL}; forbid (principal, action, resource)` })).toThrow(/do not parse/);
  expect(() => cedarPolicy({ policies: `@id("a") ${ALL}; @id("a") ${ALL};` })).toThrow(/same @id/);
  for (const { language, text } of SAMPLE_POLICIES as any[]) if (language === "cedar") cedarPolicy({ policies: text });
});

test("a text splits into the policies and ids that Cedar itself finds", () => {
  const literal = fc
    .array(fc.constantFrom("a", ";", "//", '\\"', "\\\\", "@id(", "é", " "), { minLength: 1 })
    .map((parts) => `"${parts.join("")}"`);
  const gap = fc.constantFrom(" ", "\n", ' // @id("no"); "\n');
  const policy = fc
    .tuple(fc.option(literal), gap, literal, gap)
    .map(
      ([id, a, value, b]) =>
        `${id ? `@note(${value})${a}@id(${id})` : ""}${a}${ALL} when { context.x == ${value} }${b};${b}`,
    );
  holds(
    fc.property(fc.array(policy, { maxLength: 5 }), (policies) => {
      const text = policies.join("");
      const parsed = (policySetTextToParts(text) as any).policies.map((part) => (policyToJson(part) as any).json);
      const statements = cedarStatements(text);
      expect(statements.map((statement) => (policyToJson(statement.text) as any).json)).toEqual(parsed);
      expect(statements.map(({ id }) => id)).toEqual(
        parsed.map((json, index) => json.annotations?.id ?? `policy${index}`),
      );
    }),
    100,
  );
});
