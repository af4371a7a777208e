import { randomUUID } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { writeOutput } from "@/lib/cli/write-output";

const bytesOf = (text) => Readable.from([Buffer.from(text)]);

test("writing a file deletes the part that a killed command left of it, and none that is in use or another's", async () => {
  const folder = mkdtempSync(join(tmpdir(), "intentlog-output-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const others = [`b.tar.${randomUUID()}.part`, "a.tar.mine.part"];
  for (const name of [`a.tar.${randomUUID()}.part`, ...others]) writeFileSync(join(folder, name), "content");
  const path = join(folder, "a.tar");
  await writeOutput(path, async (write) => {
    await write(bytesOf("slow"));
    await writeOutput(path, (quickly) => quickly(bytesOf("quick")));
  });
  expect(readdirSync(folder).sort()).toEqual(["a.tar", ...others].sort());
  expect(readFileSync(path, "utf8")).toBe("slow");
});
