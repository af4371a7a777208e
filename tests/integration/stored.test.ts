import { createReadStream, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { describe, expect, onTestFinished, test } from "vitest";
import { createApi } from "@/lib/api/api";
import { openContext } from "@/lib/main/open-context";
import { restore } from "@/lib/main/restore";
import { readSettings } from "@/lib/server/settings";
import { verifyBundle } from "@/lib/verifier";
import { storeForTest } from "../support/cli";
import { runOf } from "../support/events";

const STORED = join(import.meta.dirname, "../fixtures/stored");

// Each folder was made by the version that it is named after, and is never made again. Its keys guard nothing else.
describe.each(readdirSync(STORED))("what version %s stored", (version) => {
  const fileOf = (name: string) => join(STORED, version, name);
  const jsonOf = (name: string) => JSON.parse(readFileSync(fileOf(name), "utf8"));
  const { apiKey, runs, contents } = jsonOf("expected.json");

  test("its bundle verifies", async () => {
    const report = await verifyBundle(readFileSync(fileOf("bundle.tar")), jsonOf("public-keys.json"));
    expect(report).toMatchObject({ ok: true, failures: [] });
    expect(report.runs.map(({ ref }) => ref).sort()).toEqual(runs.map(({ ref }) => ref).sort());
  });

  test("its store opens whole, verifies, and takes new events", async () => {
    const settings = readSettings(await storeForTest());
    await restore(settings, createReadStream(fileOf("backup.gz")), { reason: "An upgrade", certificates: [] });
    const ctx = await openContext(settings);
    onTestFinished(() => ctx.db.close());
    const api = createApi(ctx);
    const call = async (path: string, body?: object) => {
      const headers = { authorization: `Bearer ${apiKey}` };
      const init = { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) };
      return api(new Request(`http://localhost/api/v1${path}`, init));
    };

    expect(await (await call("/verify", {})).json()).toMatchObject({ ok: true, runs: runs.length, removed: 1 });
    expect((await (await call("/runs")).json()).items).toMatchObject(runs);
    for (const { ref, digest, status, text } of contents) {
      const response = await call(`/runs/${ref}/content/${digest}`);
      expect(response.status).toBe(status);
      if (text) expect(await response.text()).toBe(text);
    }
    expect((await call("/events", { events: runOf().whole(1) })).status).toBe(200);
  });
});

test("a store from a newer version is refused, and says what to do", async () => {
  const settings = readSettings(await storeForTest());
  const { db } = await openContext(settings);
  await db.rows(sql`insert into migrations select max(number) + 1, 'later' from migrations`).finally(() => db.close());
  await expect(openContext(settings)).rejects.toThrow(/made by a newer .* Upgrade/);
});
