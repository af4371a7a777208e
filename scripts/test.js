import { ensureBrowser } from "./steps/browser.js";
import { build, buildPrograms } from "./steps/build.js";
import { install } from "./steps/install.js";
import { fail, runTool } from "./steps/run.js";
import { scratchEnvironment } from "./steps/scratch-environment.js";

const DEFAULT_SUITES = ["unit", "integration", "browser"];
const SUITES = [...DEFAULT_SUITES, "public-data", "faults", "package"];

const suites = process.argv.length > 2 ? process.argv.slice(2) : DEFAULT_SUITES;
if (!suites.every((suite) => SUITES.includes(suite))) fail(`The suites are: ${SUITES.join(", ")}.`);

install();
await (suites.join() === "faults" ? buildPrograms() : build());
const env = scratchEnvironment();

const projects = suites.filter((suite) => !["browser", "package"].includes(suite)).map((suite) => `--project=${suite}`);
if (projects.length > 0) runTool("vitest", ["run", ...projects], { env, stdio: "inherit" });
if (suites.includes("browser")) {
  runTool("@playwright/test", ["test"], {
    env: { ...env, INTENTLOG_BROWSER: await ensureBrowser() },
    stdio: "inherit",
  });
}
if (suites.includes("package")) {
  runTool("vitest", ["run", "--config", "tests/package/vitest.config.ts"], { env, stdio: "inherit" });
}
