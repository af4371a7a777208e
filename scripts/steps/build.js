import { rmSync } from "node:fs";
import { join } from "node:path";
import { writeDeclarations } from "./declarations.js";
import { precompress } from "./precompress.js";
import { ROOT, runTool } from "./run.js";
import { unaliasPackages } from "./unalias-packages.js";
import { filesUnder, whenChanged } from "./when-changed.js";

const SHARED_SOURCES = ["lib", "db", "scripts/steps", "package.json", "package-lock.json", "tsconfig.json"];
const PAGE_SOURCES = ["app", "components", "public", "next.config.mjs", "postcss.config.mjs"];
/** What package.json's `exports` point at. */
const PUBLIC_ENTRY = /^lib\/(?:sdk\/index|sdk\/adapters\/[^/]+|verifier\/index)\.ts$/;

async function bundle(entryPoints, chunkNames, outbase = "lib") {
  const esbuild = await import("esbuild");
  await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints,
    outbase,
    outdir: "dist",
    chunkNames,
    bundle: true,
    // Keeps what a command imports on demand out of its start, and gives the SDK and its adapters one copy of the core.
    splitting: true,
    packages: "external",
    format: "esm",
    platform: "node",
    target: "node20",
    logLevel: "warning",
  });
}

export function buildPrograms() {
  return whenChanged(SHARED_SOURCES.flatMap(filesUnder), "dist/sources.sha256", async () => {
    console.error("Building the command line and the libraries…");
    rmSync(join(ROOT, "dist"), { recursive: true, force: true });
    await bundle(["lib/cli/main.ts"], "cli/[name]-[hash]");
    // A thread loads a file of its own, so even code that runs from source needs this one built.
    await bundle(["db/embedded/worker.ts"], "embedded/[name]-[hash]", "db");
    const entries = filesUnder("lib").filter((file) => PUBLIC_ENTRY.test(file));
    if (entries.length === 0) return;
    await bundle(entries, "shared/[name]-[hash]");
    writeDeclarations(entries);
  });
}

export function buildDashboard() {
  const sources = [...SHARED_SOURCES, ...PAGE_SOURCES]
    .flatMap(filesUnder)
    .filter((file) => !file.startsWith("lib/cli/"));
  return whenChanged(sources, ".next/sources.sha256", () => {
    console.error("Building the dashboard…");
    runTool("next", ["build"], { env: { ...process.env, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" } });
    unaliasPackages();
    precompress();
  });
}

export async function build() {
  await buildPrograms();
  await buildDashboard();
}
