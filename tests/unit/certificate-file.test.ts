import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { readCertificates } from "@/lib/cli/commands/erasures";

const folder = mkdtempSync(join(tmpdir(), "intentlog-certificates-"));
afterAll(() => rmSync(folder, { recursive: true }));

function read(bytes: string | Buffer) {
  writeFileSync(join(folder, "saved.json"), bytes);
  return readCertificates(join(folder, "saved.json"));
}

test("one certificate or a list reads the same, with a BOM, CRLF or blank lines", async () => {
  for (const text of ['{"id":"é"}', '\ufeff\r\n[\r\n{"id": "é"}\r\n]\r\n\r\n']) {
    expect(await read(text)).toEqual([{ id: "é" }]);
  }
});

test("a file that is absent, cut short or in UTF-16 is refused by name", async () => {
  await expect(readCertificates(join(folder, "absent.json"))).rejects.toThrow(/absent.json: there is no such file/);
  await expect(read('[{"id":')).rejects.toThrow(/saved.json is not JSON/);
  await expect(read(Buffer.from("\ufeff[]", "utf16le"))).rejects.toThrow(/saved.json is not JSON in UTF-8/);
});
