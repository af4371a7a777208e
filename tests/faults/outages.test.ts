import { execFileSync } from "node:child_process";
import { rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { runOf } from "../support/events";
import { digestOfText } from "../support/governance";
import { S3_URL } from "../support/s3";
import { IS_ROOT, scratchFolder } from "./support/cluster";
import { startLoad } from "./support/load";
import { faultyBucket } from "./support/relay";
import { DATABASES, emptySite, eventually, type Site } from "./support/site";

const NO_DATABASE = /database cannot be reached or written to/;

const statusOf = async (site: Site, path: string) => (await site.fetch(path)).status;

test("Postgres stopping, crashing or going silent gives 503, and the server carries on when it returns", async () => {
  const site = await (await emptySite("Postgres")).setUp();
  const { stop, start, freeze, thaw } = site.cluster;
  const load = startLoad(site);
  for (const [leave, comeBack] of [
    [() => stop("fast"), start],
    [() => stop("immediate"), start],
    [freeze, thaw],
  ]) {
    await load.flows();
    await leave();
    await load.isRefused(NO_DATABASE);
    expect([await statusOf(site, "/api/health"), await statusOf(site, "/api/health/live")]).toEqual([503, 200]);
    expect(await site.metric("database_up")).toBe(0);
    await comeBack();
    await eventually(async () => expect(await statusOf(site, "/api/health")).toBe(200));
  }
  await load.flows();
  await load.finish();

  freeze();
  const { code, stderr } = await site.server.stop("SIGTERM");
  expect(code).toBe(0);
  expect(stderr).not.toMatch(/Refund order|seen before/);
  for (const line of stderr.trim().split("\n")) expect(JSON.parse(line)).toHaveProperty("level");
});

function smallDisk() {
  const folder = scratchFolder();
  execFileSync("mount", ["-t", "tmpfs", "-o", "size=256m", "tmpfs", folder]);
  onTestFinished(() => void execFileSync("umount", ["--lazy", folder]));
  const filler = join(folder, "filler");
  return {
    folder,
    fill() {
      expect(() => writeFileSync(filler, Buffer.alloc(statfsSync(folder).bavail * 4096 + 2 ** 24))).toThrow("ENOSPC");
    },
    free: () => rmSync(filler),
  };
}

describe.each(DATABASES)("%s", (database) => {
  test.skipIf(!IS_ROOT)("a full disk gives 503, and recording goes on once there is room", async () => {
    const disk = smallDisk();
    const site = await (await emptySite(database, {}, disk.folder)).setUp();
    const load = startLoad(site);
    await load.flows();
    disk.fill();
    await load.isRefused(NO_DATABASE);
    expect(site.server.output.stderr).toContain("No space left on device");
    disk.free();
    await load.flows();
    await load.finish();
  });

  test.skipIf(!S3_URL)("S3 failing gives 503 and breaks no run, even where an upload's answer is lost", async () => {
    const bucket = await faultyBucket();
    const site = await (await emptySite(database, bucket.env)).setUp();
    const ref = await site.record(runOf().whole(1));
    const load = startLoad(site);
    for (const fault of ["reset", "error", "lost answer"] as const) {
      await load.flows(5);
      bucket.fault = fault;
      await load.isRefused(/The S3 bucket .* failed/);
      expect(await statusOf(site, `/runs/${ref}/content/${digestOfText("result of 1")}`)).toBe(503);
      expect((await site.fetch("/verify", {})).status).toBe(503);
      expect(await site.metric("broken_runs")).toBe(0);
      bucket.fault = "none";
    }
    await load.flows(5);
    await load.finish();
  });
});

test("the embedded database stopping, because its log cannot be written, gives 503 until it starts again", async () => {
  const site = await (await emptySite("embedded")).setUp();
  const load = startLoad(site);
  const limitFiles = (bytes: string) =>
    execFileSync("prlimit", [`--pid=${site.server.child.pid}`, `--fsize=${bytes}:`]);
  await load.flows();
  limitFiles("4096");
  await load.isRefused(NO_DATABASE);
  await eventually(async () => expect(await statusOf(site, "/api/health")).toBe(503));
  expect(await statusOf(site, "/api/health/live")).toBe(200);
  limitFiles("unlimited");
  await load.flows();
  await load.finish();
});
