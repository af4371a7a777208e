import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const OWN_STORE = /^(?:DATABASE_(?:READ_)?URL|NODE_ENV|PORT|INTENTLOG_(?!TEST_|BROWSER$|PUBLIC_DATA$).*)$/;

/** The environment less every setting that could lead to the developer's own database, server, bucket or directory. */
export function scratchEnvironment() {
  const scratch = mkdtempSync(join(tmpdir(), "intentlog-scratch-"));
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  const kept = Object.entries(process.env).filter(([name]) => !OWN_STORE.test(name));
  return { ...Object.fromEntries(kept), INTENTLOG_DATA_DIR: scratch };
}
