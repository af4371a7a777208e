import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { opaPolicy } from "@/lib/sdk/adapters/opa";
import { documentedPolicy } from "@/tests/support/policy-docs";

/** Set this to the path of the `opa` program. */
const OPA = process.env.INTENTLOG_TEST_OPA;

const call = (tool: string, args: unknown = {}) => ({ tool, effect: "once" as const, args, runId: "run" });
const FAILED = { allow: false, rule: "opa.error" };

const ODD_DECISIONS = `package odd
plain := input.tool == "get_order"
exact := input.args.id == 9007199254740993
text := {"allow": "true"}
conflict := true if input.tool
conflict := false if input.tool
default unless_large := true
unless_large := false if to_number(input.args.amount) > 100
`;

async function silentServer() {
  const server = createServer(() => {}).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => once(server.close(), "close");
  return { address: `127.0.0.1:${(server.address() as AddressInfo).port}`, server, close };
}

test("a server that does not answer in time, or is gone, means a denial", async () => {
  const { address, server, close } = await silentServer();
  const policy = opaPolicy({ url: `http://${address}/v1/data/support/decision`, timeoutSeconds: 0.1 });
  expect(await policy(call("get_order"))).toMatchObject({ ...FAILED, version: "unknown" });
  server.closeAllConnections();
  await close();
  expect(await policy(call("get_order"))).toMatchObject(FAILED);
  expect(() => opaPolicy({ url: `http://${address}` })).toThrow(/looks like/);
});

describe.skipIf(!OPA)("on an OPA server", () => {
  let base: string;
  let stop: () => void;
  const ask = (path: string, request, options = {}) =>
    opaPolicy({ url: `${base}/v1/data/${path}`, ...options })(request);

  beforeAll(async () => {
    const folder = mkdtempSync(join(tmpdir(), "intentlog-opa-"));
    const [odd, bundle] = [join(folder, "odd.rego"), join(folder, "bundle.tar.gz")];
    writeFileSync(odd, ODD_DECISIONS);
    execFileSync(OPA!, ["build", "--revision", "r42", "--output", bundle, "examples/policies/support.rego", odd]);
    const { address, close } = await silentServer();
    await close();
    const flags = ["--server", "--skip-version-check", "--addr", address, "--set", "decision_logs.console=true"];
    const opa = spawn(OPA!, ["run", ...flags, "--bundle", bundle], { stdio: "ignore" });
    stop = () => {
      opa.kill();
      rmSync(folder, { recursive: true });
    };
    base = `http://${address}`;
    await vi.waitFor(async () => expect((await fetch(`${base}/health?bundles`)).status).toBe(200), 30_000);
  });
  afterAll(() => stop());

  test("a decision has the policy's rule, the bundle's revision and OPA's decision id", async () => {
    expect(await documentedPolicy({ opaPolicy }, { OPA_URL: base })(call("issue_refund", { cents: 500 }))).toEqual({
      allow: true,
      rule: "refunds.under-limit",
      version: "r42",
      set: "support",
      decisionId: expect.stringMatching(/^[\da-f-]{36}$/),
    });
    const toGiftCard = call("issue_refund", { cents: 500, method: "gift_card" });
    expect(await ask("support/decision", toGiftCard)).toMatchObject({
      allow: false,
      rule: "refunds.not-to-gift-cards",
    });
    expect(await ask("odd/plain", call("get_order"))).toMatchObject({ allow: true, rule: "data.odd.plain" });
  });

  test("a number past 2^53 reaches the policy exactly", async () => {
    expect((await ask("odd/exact", call("a", { id: 9007199254740993n }))).allow).toBe(true);
    expect((await ask("odd/exact", call("a", { id: 9007199254740992n }))).allow).toBe(false);
  });

  test("whatever is not a clear decision is a denial", async () => {
    expect(await ask("odd/absent", call("a"))).toMatchObject({ allow: false, rule: "opa.undefined", version: "r42" });
    expect(await ask("odd/text", call("a"))).toMatchObject(FAILED);
    expect(await ask("odd/conflict", call("a"))).toMatchObject(FAILED);
    expect(await ask("odd/plain", call("get_order"), { bundle: "absent" })).toMatchObject(FAILED);
    expect((await ask("odd/unless_large", call("a", { amount: "5" }))).allow).toBe(true);
    expect(await ask("odd/unless_large", call("a", { amount: "1,000" }))).toMatchObject(FAILED);
  });
});
