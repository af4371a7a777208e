import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runOf } from "../support/events";
import { digestOfText } from "../support/governance";
import { startReceiver } from "../support/receiver";
import { emptyBucket, S3_URL } from "../support/s3";
import { scratchFolder, startCluster } from "./support/cluster";
import { startLoad } from "./support/load";
import { emptySite, eventually, type Site, siteAt } from "./support/site";

const readsOn = async (site: Site, database: string) =>
  (await site.metric(`list_reads_total{database="${database}"}`)) || 0;

test.skipIf(!S3_URL)("two servers ride out a kill and a crash of the primary, and do each job once", async () => {
  const one = await emptySite("Postgres", { ...(await emptyBucket()), INTENTLOG_ALERTS_ALLOW_PRIVATE: "true" });
  const primary = one.cluster;
  one.env.DATABASE_READ_URL = (await startCluster({ replicaOf: primary })).url;
  await one.setUp();
  const keys = readFileSync(join(one.dataDir, "keys.json"), "utf8");
  const dataDir = scratchFolder();
  const two = siteAt(dataDir, { ...one.env, INTENTLOG_DATA_DIR: dataDir, INTENTLOG_KEYS: keys }, primary);
  two.apiKey = one.apiKey;
  await two.start();
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const target = { name: "On call", format: "webhook", url: receiver.url, minSeverity: "low" };
  await one.ok("/alerts/targets", target, one.operatorToken());

  const load = startLoad(one, two);
  const withGap: string[] = [];
  for (const [site, fault] of [
    [
      one,
      () =>
        two
          .kill()
          .then(() => load.flows())
          .then(two.start),
    ],
    [
      two,
      () =>
        primary
          .stop("immediate")
          .then(() => load.isRefused(/database/))
          .then(primary.start),
    ],
    [
      one,
      () =>
        one
          .kill()
          .then(() => load.flows())
          .then(one.start),
    ],
  ] as const) {
    await load.flows();
    const run = runOf();
    withGap.push(await site.record([run.started(), run.step(2), run.result(2), run.ended(2)]));
    await fault();
  }
  await load.flows();
  const refs = [...(await load.finish()), ...withGap].sort();

  await eventually(async () => {
    const sealed = await primary.rows("select ref from log_leaves where leaf::json ->> 'type' = 'seal'");
    expect(sealed.map(({ ref }) => ref).sort()).toEqual(refs);
    const found = await primary.rows(
      "select ref from findings join chains on chains.id = chain where kind = 'step_gap'",
    );
    expect(found.map(({ ref }) => ref).sort()).toEqual(withGap.toSorted());
    // A kill between sending and noting that sends an alert again, under the same id.
    const alerts = new Map(
      receiver.received.map(({ headers, body }) => [headers["webhook-id"], JSON.parse(body).data]),
    );
    expect([...alerts.values()].map(({ ref }) => ref).sort()).toEqual(withGap.toSorted());
  });
  // Each server has saved tree heads of its own, and the one log has to have grown from them all.
  const treeHeads = [one, two].map((site) => join(site.dataDir, "tree-head"));
  expect(await two.command("verify", "--tree-head", ...treeHeads)).toMatchObject({ ok: true, verified: refs.length });
  await eventually(async () => {
    expect((await two.ok("/runs?limit=1000")).items).toHaveLength(refs.length);
    expect(await readsOn(two, "replica")).toBeGreaterThan(0);
  });
});

test("only lists use the replica, never a stale one, and the primary answers for one that is dead", async () => {
  const site = await emptySite("Postgres");
  const replica = await startCluster({ replicaOf: site.cluster });
  site.env.DATABASE_READ_URL = replica.url;
  await site.setUp();

  /** Says which database listed a run that has only just been recorded. */
  async function listNewRun() {
    const before = await readsOn(site, "replica");
    const ref = await site.record(runOf().whole(1));
    expect((await site.ok("/runs?limit=1")).items).toMatchObject([{ ref }]);
    return (await readsOn(site, "replica")) > before ? "replica" : "primary";
  }
  const usesReplicaAgain = () => eventually(async () => expect(await listNewRun()).toBe("replica"));

  await usesReplicaAgain();
  const before = await readsOn(site, "replica");
  const run = runOf();
  const ref = await site.record([run.started(), run.checkpoint()]);
  await site.ok(`/runs/${ref}/resumes`, { schemaVersions: ["1"] });
  await site.ok("/verify", {});
  expect((await site.fetch(`/runs/${ref}/content/${digestOfText("Refund order 1")}`)).status).toBe(200);
  expect(await readsOn(site, "replica")).toBe(before);

  for (const [fail, mend] of [
    [() => replica.rows("select pg_wal_replay_pause()"), () => replica.rows("select pg_wal_replay_resume()")],
    [replica.freeze, replica.thaw],
    [() => replica.stop("immediate"), replica.start],
  ]) {
    await fail();
    expect(await listNewRun()).toBe("primary");
    expect((await site.fetch("/api/health")).status).toBe(200);
    await mend();
    await usesReplicaAgain();
  }
});
