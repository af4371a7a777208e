import { mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { expect, onTestFinished, test } from "vitest";
import { ensureBrowser } from "../../scripts/steps/browser.js";
import { ADMIN_PASSWORD, INIT, launch, ROOT, whenServing } from "../support/cli";

const CONSUMER = `
import { connect } from "intentlog/sdk";
import * as verifier from "intentlog/verify";

// @ts-expect-error Were the types missing, anything would pass.
const wrong: Parameters<typeof connect>[0] = { apiKey: 1 };
console.log(typeof connect, Object.keys(verifier).length > 0);
`;

const FRAMEWORK_CONSUMER = `
import * as ai from "intentlog/sdk/ai";
import * as langchain from "intentlog/sdk/langchain";
import * as langgraph from "intentlog/sdk/langgraph";
import * as openai from "intentlog/sdk/openai-agents";

type Adapter = typeof ai | typeof langchain | typeof langgraph | typeof openai;
// @ts-expect-error Were the types of any one missing, anything would pass.
const wrong: Parameters<Adapter["guard"]>[1]["resumeFrom"] = "nowhere";
console.log([ai, langchain, langgraph, openai].map(({ guard }) => typeof guard).join());
`;

async function succeed(command: string[], cwd: string, env = {}) {
  const { code, stdout, stderr } = await launch(command, { ...process.env, ...env }, cwd).ended;
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

async function pack(folder: string) {
  await succeed(["npm", "pack", "--pack-destination", folder], ROOT);
  return `./${readdirSync(folder).find((name) => name.endsWith(".tgz"))}`;
}

async function expectDashboard(folder: string) {
  const intentlog = join(folder, "node_modules/.bin/intentlog");
  const env = { ...ADMIN_PASSWORD, INTENTLOG_DATA_DIR: join(folder, "data") };
  const { url } = await whenServing(launch([intentlog, "serve", "--port", "0", "--json"], env, folder));
  const { apiKey } = JSON.parse(await succeed([intentlog, ...INIT, "--json"], folder, env));
  await succeed([intentlog, "import", join(ROOT, "tests/fixtures/import/native.jsonl")], folder, env);
  const runs = await fetch(`${url}/api/v1/runs?runId=b`, { headers: { authorization: `Bearer ${apiKey}` } });

  const browser = await chromium.launch({ executablePath: await ensureBrowser() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const failed: string[] = [];
  page.on("response", (response) => response.status() >= 400 && failed.push(response.url()));
  page.setDefaultTimeout(120_000);
  await page.goto(`${url}/runs/${(await runs.json()).items[0].ref}`);
  await page.getByLabel("Email").fill("admin@example.com");
  await page.getByLabel("Password").fill(ADMIN_PASSWORD.INTENTLOG_ADMIN_PASSWORD);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByLabel("Timeline").getByText("list_files").waitFor();
  expect(failed.filter((address) => address.includes("/_next/"))).toEqual([]);
}

async function compileAndRun(folder: string, source: string, ...flags: string[]) {
  writeFileSync(join(folder, "agent.mts"), source);
  const types = ["--typeRoots", join(ROOT, "node_modules/@types"), "--types", "node"];
  const tsc = [join(ROOT, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", ...types, ...flags];
  await succeed([...tsc, "agent.mts"], folder);
  return succeed([process.execPath, "agent.mjs"], folder);
}

async function expectLibraries(folder: string) {
  expect(await compileAndRun(folder, CONSUMER)).toBe("function true\n");
  // The frameworks are optional: the install brings none, or a link could not take its place.
  for (const name of ["ai", "langchain", "@langchain", "@openai"]) {
    symlinkSync(join(ROOT, "node_modules", name), join(folder, "node_modules", name));
  }
  expect(await compileAndRun(folder, FRAMEWORK_CONSUMER, "--skipLibCheck")).toBe(
    "function,function,function,function\n",
  );
}

test.for([
  { source: "a tarball", locate: pack },
  { source: "a git URL", locate: async () => `git+${pathToFileURL(ROOT)}` },
])("installed from $source, the dashboard runs and the libraries import with their types", async ({ locate }) => {
  const folder = mkdtempSync(join(tmpdir(), "intentlog-package-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }), 120_000);
  writeFileSync(join(folder, "package.json"), "{}");
  await succeed(["npm", "install", "--no-audit", "--no-fund", "--prefer-offline", await locate(folder)], folder);

  await expectDashboard(folder);
  await expectLibraries(folder);
});
