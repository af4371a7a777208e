import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { cedarPolicy } from "@/lib/sdk/adapters/cedar";
import { runOf } from "@/tests/support/events";
import { documentedPolicy } from "@/tests/support/policy-docs";
import { clientOf, digestOf, ready, runOptions } from "@/tests/support/sdk";
import { storeForFile } from "@/tests/support/store";
import { remove } from "../evidence/support";

const store = storeForFile();
const CEDAR = readFileSync("examples/policies/support.cedar", "utf8");
const register = (fields: object) =>
  store.key.post("/policies/versions", { language: "cedar", text: CEDAR, ...fields });
const list = async (path: string) => (await store.operator.get(path)).body.items;

test("a version is stored for good: the same again is harmless, however it was saved, and anything else is refused", async () => {
  const version = { set: "fixed", version: "1" };
  const answers = await Promise.all([register(version), register(version)]);
  expect(answers.map(({ body }) => body.created).sort()).toEqual([false, true]);
  const fromWindows = `\ufeff${CEDAR.replaceAll("\n", "\r\n")}\r\n`;
  expect((await register({ ...version, text: fromWindows })).body.created).toBe(false);
  expect(await register({ ...version, text: CEDAR.replace("20000", "90000") })).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining("already registered with another text") },
  });
  await expect(store.rows("update policy_versions set text = 'x'")).rejects.toThrow();
  expect((await store.key.get("/policies/text?set=fixed&version=1")).body).toMatchObject({
    text: CEDAR,
    digest: digestOf(CEDAR),
    altered: false,
    registeredBy: expect.stringContaining("API key"),
  });
});

test("an agent's own key cannot register a text, and one past the limit is refused", async () => {
  expect((await (await store.keyWith(["ingest"])).post("/policies/versions", { text: "x" })).status).toBe(403);
  expect((await register({ text: "x".repeat(2 ** 20 + 1) })).status).toBe(413);
  expect((await register({ text: " \n" })).body.detail).toBe("text: must not be empty");
});

test("a step that Cedar decided leads to its rule's text, with no version given on either side", async () => {
  await register({ set: "support" });
  const { log } = clientOf(store);
  const run = ready(await log.open(runOptions({ policy: documentedPolicy({ cedarPolicy }) })));
  const refund = run.tool("issue_refund", { effect: "once" }, (_args: object) => "done");
  await expect(refund({ cents: 5, method: "gift_card" })).rejects.toMatchObject({ code: "policy_denied" });
  const [{ policy }] = await list(`/runs/${run.ref}/steps`);
  const { text, rules } = (await store.key.get(`/policies/text?set=${policy.set}&version=${policy.version}`)).body;
  const [[first, last]] = rules.find(({ id }) => id === policy.rule).spans;
  expect(
    text
      .split("\n")
      .slice(first - 1, last)
      .join("\n"),
  ).toMatch(/^@id\("refunds.not-to-gift-cards"\)\nforbid.*\n.*;$/);
});

test("use and denials are counted by rule and version, with rules never used and versions never registered", async () => {
  const second = CEDAR.replace("20000", "5000").replace("orders.read", "orders.view");
  await register({ version: "1" });
  await register({ version: "2", text: second });
  const under = (rule: string, version: string) => ({ policy: { rule, version } });
  const [kept, gone] = [runOf(), runOf()];
  await store.key.record([
    kept.started(),
    ...[kept.step(1, under("orders.read", "1")), kept.step(2, under("refunds.under-limit", "1"))],
    ...[kept.denied(3, under("refunds.under-limit", "2")), kept.denied(4, under("stray", "2"))],
    kept.step(5, under("refunds.under-limit", "3")),
  ]);
  const { ref } = await store.key.record([gone.started(), gone.step(1, under("orders.view", "2"))]);
  const counts = async (query: string) =>
    (await list(`/policies/rules${query}`)).map(({ rule, allowed, denied, declared }) => [
      rule,
      allowed,
      denied,
      declared,
    ]);
  expect(await counts("?version=2")).toEqual([
    ["orders.view", 1, 0, true],
    ["refunds.under-limit", 0, 1, true],
    ["refunds.not-to-gift-cards", 0, 0, true],
    ["stray", 0, 1, false],
  ]);
  expect(await counts("?version=3")).toEqual([["refunds.under-limit", 1, 0, null]]);
  expect(await counts("")).toContainEqual(["refunds.under-limit", 2, 1, true]);
  expect(await list("/policies/versions")).toMatchObject([
    { version: "2", allowed: 1, denied: 2, registeredAt: expect.any(String) },
    { version: "1", allowed: 2, denied: 0 },
    { version: "3", allowed: 1, registeredAt: null },
  ]);
  const summary = { set: "default", latest: "2", versions: 2, unregisteredVersions: 1, rules: 3, denied: 2 };
  expect((await list("/policies"))[0]).toMatchObject({ ...summary, neverUsed: 1, allowed: 4 });

  await remove(store, ref);
  expect((await list("/policies"))[0]).toMatchObject({ ...summary, neverUsed: 2, allowed: 3 });
  const { rules, hunks } = (await store.key.get("/policies/diff?from=1&to=2")).body;
  expect(rules).toEqual({ added: ["orders.view"], removed: ["orders.read"], changed: ["refunds.under-limit"] });
  expect(hunks.flat()).toContainEqual({
    change: "added",
    text: "when { context.args.cents <= 5000 };",
    before: null,
    after: 6,
  });
});
