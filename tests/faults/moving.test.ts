import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tablesOf } from "@/db/dump/catalog";
import { RESTORE_MARK } from "@/lib/features/backup/place-content";
import { openContentBucket } from "@/lib/features/content/objects";
import { readSettings } from "@/lib/server/settings";
import { runOf } from "../support/events";
import { digestOfText } from "../support/governance";
import { S3_URL } from "../support/s3";
import { scratchFolder } from "./support/cluster";
import { startLoad } from "./support/load";
import { faultyBucket } from "./support/relay";
import { emptySite, eventually, type Site } from "./support/site";

const CONTENT = `content/${digestOfText("result of 1")}`;

async function restoreTo(target: Site, file: string, from: Site) {
  const { runs } = await target.command("restore", file, "--reason", "Moving");
  target.apiKey = from.apiKey;
  await target.start();
  expect(await target.command("verify")).toMatchObject({ ok: true, runs, broken: 0 });
}

test.skipIf(!S3_URL)(
  "a store moves to Postgres and S3 and back with every seal valid, past kills and an erasure",
  async () => {
    const folder = scratchFolder();
    const [first, second, pipe] = ["first", "second", "pipe"].map((name) => join(folder, name));
    const embedded = await (await emptySite("embedded")).setUp();
    const ref = await embedded.record(runOf().whole(1));
    const load = startLoad(embedded);
    await load.flows();

    const snapshot = join(embedded.dataDir, "snapshot");
    const killedBackup = embedded.launch(["backup", "--out", first]);
    await eventually(() => expect(existsSync(snapshot)).toBe(true));
    await killedBackup.stop("SIGKILL");
    expect(existsSync(first)).toBe(false);
    await load.finish();
    await eventually(() => expect(existsSync(snapshot)).toBe(false));
    await embedded.command("backup", "--out", first);
    const seals = (await embedded.ok(`/runs/${ref}/records`)).items;
    await embedded.server.stop();

    // The restore gets all but the file's last byte, so it is killed with every row loaded and none committed.
    const bucket = await faultyBucket();
    const server = await emptySite("Postgres", bucket.env);
    execFileSync("mkfifo", [pipe]);
    const killedRestore = server.launch(["restore", pipe, "--reason", "Moving"]);
    const writer = await open(pipe, "w");
    await writer.writeFile(readFileSync(first).subarray(0, -1));
    const objects = openContentBucket(readSettings(server.env));
    await eventually(async () => expect(await objects.get(RESTORE_MARK)).toBeDefined());
    await killedRestore.stop("SIGKILL");
    await writer.close();
    expect(await server.inDatabase(tablesOf)).toEqual([]);

    await restoreTo(server, first, embedded);
    expect(await server.cluster.rows("select from contents join runs using (chain) where object is null")).toEqual([]);
    const sharing = await (await emptySite("embedded", bucket.env)).launch(["restore", first, "--reason", "A drill"])
      .ended;
    expect(sharing).toMatchObject({ code: 1, stderr: expect.stringContaining("new prefix") });

    // An erasure in mid-backup takes effect at once, but its objects stay until the backup has them.
    await eventually(async () => expect(await server.metric("unchecked_runs")).toBe(0));
    let letRead = () => {};
    bucket.readsWaitFor = new Promise<void>((resolve) => {
      letRead = resolve;
    });
    const backingUp = server.command("backup", "--out", second);
    await eventually(async () => {
      const reading =
        "select from pg_stat_activity where query like '%next_batch(''batches%' and state like 'idle in%'";
      expect([(await server.cluster.rows(reading)).length, bucket.waitingReads > 0]).toEqual([1, true]);
    });
    bucket.readsWaitFor = undefined;
    const { id, status } = await server.ok("/erasures", { ref, reason: "Asked for" });
    expect([status, (await server.fetch(`/runs/${ref}/${CONTENT}`)).status]).toEqual(["pending", 410]);
    letRead();
    expect(await backingUp).toMatchObject({ missingObjects: 0 });
    await eventually(async () => expect((await server.ok(`/erasures/${id}`)).status).toBe("done"));

    const back = await emptySite("embedded");
    await restoreTo(back, second, server);
    expect((await back.ok(`/runs/${ref}/records`)).items).toEqual(seals);
    expect(await (await back.fetch(`/runs/${ref}/${CONTENT}`)).text()).toBe("result of 1");
  },
);
