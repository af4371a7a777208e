import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { appliedMigrations, knownMigrations, migrate } from "@/db/migrate";
import { PIECES_AT_ONCE } from "@/lib/features/content/wipe";
import { migrationsFolder } from "@/lib/main/open-context";
import { runOf } from "../support/events";
import { digestOfText } from "../support/governance";
import { scratchFolder } from "./support/cluster";
import { startLoad } from "./support/load";
import { DATABASES, emptySite, eventually } from "./support/site";
import { setTrap } from "./support/trap";

const ROUNDS = Number(process.env.INTENTLOG_TEST_ROUNDS || 10);
const SEED = Number(process.env.INTENTLOG_TEST_SEED || 1);

describe.each(DATABASES)("%s", (database) => {
  test(`kill -9 at random moments loses nothing acknowledged (${ROUNDS} rounds, seed ${SEED})`, async () => {
    const site = await (await emptySite(database)).setUp();
    const load = startLoad(site);
    const moments = fc.sample(fc.noBias(fc.nat(500)), { seed: SEED, numRuns: ROUNDS });
    for (const [round, ms] of moments.entries()) {
      await load.flows(1);
      await sleep(ms);
      await site.kill();
      // Every third time, the next server is killed too, while it starts and recovers.
      if (round % 3 === 2) {
        const starting = site.launchServer();
        await sleep(ms * 3);
        await starting.stop("SIGKILL");
      }
      await site.start();
    }
    await load.finish();
  }, 600_000);

  test("a kill in mid-migration leaves the store as it was, and the next start migrates it", async () => {
    const site = await emptySite(database);
    const known = knownMigrations(migrationsFolder());
    await site.inDatabase((db) => migrate(db, migrationsFolder(), 1));
    const trap = await setTrap(site, { on: "insert on migrations", when: "true", nth: known.length - 1 });
    const migrating = site.launchServer();
    await trap.sprung();
    await migrating.stop("SIGKILL");
    trap.release();
    expect(await site.inDatabase(appliedMigrations)).toEqual(known.slice(0, 1));

    const load = startLoad(await site.setUp());
    await load.flows();
    await load.finish();
  });

  test("a kill in mid-erasure brings nothing back, and the erasure finishes by itself", async () => {
    const site = await emptySite(database);
    await site.inDatabase((db) => migrate(db, migrationsFolder()));
    const trap = await setTrap(site, { on: "update on contents", when: "new.bytes is null", nth: PIECES_AT_ONCE + 50 });
    await site.setUp();
    const ref = await site.record(runOf().whole(800));
    const load = startLoad(site);
    const asking = site.fetch("/erasures", { ref, reason: "Asked for" }).catch(() => undefined);
    await trap.sprung();
    await site.kill();
    await asking;
    trap.release();

    await site.start();
    expect((await site.fetch(`/runs/${ref}/content/${digestOfText("result of 800")}`)).status).toBe(410);
    await load.finish();
    await eventually(async () => {
      const done = { status: "done", certificate: { totals: { runs: 1, pieces: 800 * 3 + 1 } } };
      expect((await site.ok("/erasures")).items).toMatchObject([done]);
    });
    expect(await site.ok("/verify", {})).toMatchObject({ ok: true });
  });

  test("a kill of either side in mid-export leaves no file that passes for a bundle", async () => {
    const site = await (await emptySite(database)).setUp();
    const run = runOf();
    // More than a socket buffers, so that the server cannot be done before the client is.
    const large = (step: number) => [
      run.step(step),
      run.result(step, { result: { text: randomBytes(2_000_000).toString("hex") } }),
    ];
    const ref = await site.record([run.started(), ...[1, 2, 3, 4, 5, 6].flatMap(large), run.ended(6)]);
    const load = startLoad(site);
    const folder = scratchFolder();
    const [out, keys] = [join(folder, "bundle.tar"), join(scratchFolder(), "keys.json")];
    const args = ["export", ref, "--content", "--reason", "A case", "--out", out];

    async function pausedMidway() {
      const exporting = site.launch(args);
      const hasBegun = () => readdirSync(folder).some((name) => statSync(join(folder, name)).size > 0);
      while (!hasBegun()) await sleep(1);
      exporting.child.kill("SIGSTOP");
      return exporting;
    }

    const cutOff = await pausedMidway();
    await site.kill();
    cutOff.child.kill("SIGCONT");
    expect(await cutOff.ended).toMatchObject({ code: 1, stderr: expect.stringContaining("cut short") });
    expect(readdirSync(folder)).toEqual([]);

    await site.start();
    await (await pausedMidway()).stop("SIGKILL");
    expect(existsSync(out)).toBe(false);
    await site.command(...args);
    writeFileSync(keys, JSON.stringify(await site.ok("/public-keys.json")));
    expect(await site.command("verify", out, "--key", keys)).toMatchObject({ ok: true });
    await load.finish();
  });
});
