import { describe, expect, onTestFinished, test } from "vitest";
import { contentBucket } from "@/lib/features/content/objects";
import { runOf } from "../../support/events";
import { governedForEachTest, openGoverned } from "../../support/governance";
import { emptyBucket, S3_URL, s3Client } from "../../support/s3";

const RESULT = "result of 1";

describe.runIf(S3_URL)("with content on S3", () => {
  const store = governedForEachTest();
  const withSettings = (changes: object) => store.secondServer({ settings: { ...store.ctx.settings, ...changes } });

  /** Uploads the events' content, and then fails to commit. */
  async function failCommit(events: object[]) {
    await store.rows("alter table outbox add constraint refuse check (false) not valid");
    expect((await store.key.post("/events", { events })).status).toBe(500);
    await store.rows("alter table outbox drop constraint refuse");
  }

  test("each piece is one object under its project and run, however often it is sent, and none is in the database", async () => {
    const run = runOf();
    const { ref } = await store.key.record([run.started(), run.checkpoint()]);
    store.pass(1);
    await store.key.record([run.checkpoint()]);
    expect(await store.objects()).toEqual(Array(2).fill(expect.stringMatching(`^${store.project}/${ref}/`)));
    expect(await store.rows("select from contents where bytes is not null")).toHaveLength(0);
    expect(await store.read(ref, "Refund order 1")).toBe(200);
  });

  test("empty content is stored and read like any other", async () => {
    const { ref } = await store.key.record(runOf().whole(1, { goal: { text: "" } }));
    expect([await store.read(ref, ""), await store.failures()]).toEqual([200, []]);
  });

  test("a store that switches to S3 reads, verifies and erases what the database holds", async () => {
    const run = runOf();
    const before = withSettings({ contentStore: undefined });
    await store.ok(before.post("/events", { events: [run.started(), run.step(1)] }));
    const { ref } = await store.key.record([run.result(1), run.checkpoint()]);
    expect([await store.read(ref, "seen before 1"), await store.read(ref, RESULT)]).toEqual([200, 200]);
    expect(await store.failures()).toEqual([]);
    await store.erase({ ref });
    expect([...(await store.objects()), ...(await store.placesOf("Refund order"))]).toEqual([]);
  });

  test("while the bucket fails, nothing is acknowledged, nothing is called broken, and an erasure stays pending", async () => {
    const { ref } = await store.key.record(runOf().whole(1));
    const { s3 } = store.ctx.settings;
    const refused = withSettings({ s3: { ...s3, credentials: { ...s3.credentials, secretAccessKey: "wrong" } } });
    expect((await refused.post("/events", { events: runOf().whole(1) })).status).toBe(503);
    expect(await store.rows("select from runs")).toHaveLength(1);
    expect((await refused.post("/verify", {})).status).toBe(503);

    const { id, status } = await store.ok(refused.post("/erasures", { ref, reason: "Asked for" }));
    expect([status, await store.read(ref, RESULT)]).toEqual(["pending", 410]);
    expect((await refused.post(`/erasures/${id}/continue`, {})).status).toBe(503);
    await store.runJobs();
    expect((await store.ok(store.key.get(`/erasures/${id}`))).status).toBe("done");
    expect(await store.objects()).toEqual([]);
  });

  test("an object that is changed or deleted fails verification, and is not served", async () => {
    const { ref } = await store.key.record(runOf().whole(1));
    const [changed, deleted] = await store.rows("select object from contents where class = 1 order by position desc");
    await contentBucket(store.ctx).put(changed.object, "something else");
    await contentBucket(store.ctx).remove([deleted.object]);
    expect((await store.failures()).map(({ code }) => code)).toEqual(["content_missing", "content_altered"]);
    expect(await store.read(ref, RESULT)).toBe(409);
  });

  test("what a failed commit left goes with the run's erasure, or else within a day, and nothing else does", async () => {
    const [erased, kept] = [runOf(), runOf()];
    const { ref } = await store.key.record([erased.started(), erased.step(1)]);
    await failCommit([erased.result(1)]);
    expect(await store.placesOf(RESULT)).toHaveLength(1);
    await store.erase({ ref });
    expect(await store.objects()).toEqual([]);

    await store.key.record([kept.started()]);
    await contentBucket(store.ctx).put(`${store.project}/not-ours`, "");
    const wanted = await store.objects();
    await failCommit([kept.step(1), kept.result(1)]);
    await store.runJobs();
    expect(await store.objects()).toHaveLength(5);
    store.pass(1.1);
    await store.key.record([kept.ended(0)]);
    await store.runJobs();
    expect(await store.objects()).toEqual(wanted);
  });

  test("a database that never saw some commits, as a copy would not, spares their objects for the longest window", async () => {
    const open = runOf();
    store.pass(-0.1);
    await store.key.record([open.started()]);
    await failCommit([open.step(1)]);
    await failCommit(runOf().whole(1));
    store.pass(29);
    await store.runJobs();
    expect(await store.objects()).toHaveLength(7);
    store.pass(2);
    await store.runJobs();
    expect(await store.objects()).toEqual([]);
  });

  test("an append that loses a race takes its objects back", async () => {
    const run = runOf();
    await store.key.record([run.started()]);
    await store.ok(store.secondServer().post("/events", { events: [run.step(1)] }));
    await store.key.record([run.step(2)]);
    expect(await store.objects()).toHaveLength(5);
  });

  test("in a bucket that keeps versions, erasure leaves none", async () => {
    const Bucket = "intentlog-versioned";
    const env = await emptyBucket(Bucket);
    await s3Client().putBucketVersioning({ Bucket, VersioningConfiguration: { Status: "Enabled" } });
    const versioned = await openGoverned(env);
    onTestFinished(() => versioned.close());
    const Prefix = `${env.INTENTLOG_CONTENT_STORE.split("/").at(-1)}/`;
    const versions = async () => (await s3Client().listObjectVersions({ Bucket, Prefix })).Versions ?? [];

    const { ref } = await versioned.key.record(runOf().whole(1));
    expect(await versions()).toHaveLength(4);
    expect((await versioned.erase({ ref })).status).toBe("done");
    expect(await versions()).toEqual([]);
  });
});
