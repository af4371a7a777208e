import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { ROOT } from "./run.js";
import { filesUnder } from "./when-changed.js";

export function precompress() {
  for (const file of filesUnder(".next/static").filter((name) => /\.(?:js|css)$/.test(name))) {
    writeFileSync(join(ROOT, `${file}.gz`), gzipSync(readFileSync(join(ROOT, file)), { level: 9 }));
  }
}
