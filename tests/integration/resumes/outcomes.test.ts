import { expect, test } from "vitest";
import { getOverview } from "@/lib/features/overview/get-overview";
import { holding, resumable, usingGrant, withdraw } from "../../support/resumable";
import { storeForFile } from "../../support/store";

const store = storeForFile();

test("a run that was turned down is not said to be waiting, on its page, in a filter or in the Overview", async () => {
  const waiting = await resumable(store, { during: usingGrant });
  await waiting.ask();
  const rejected = await resumable(store, { during: usingGrant });
  await rejected.reject((await rejected.ask()).id);
  const refused = await resumable(store);
  await refused.ask({ schemaVersions: ["2"] });
  const restarting = await resumable(store, { checkpoint: holding("limit") });
  await withdraw(store, "limit");
  await restarting.ask();

  const expected = { waiting: [waiting], resume_refused: [refused, rejected], restart_required: [restarting] };
  for (const [outcome, runs] of Object.entries(expected)) {
    const { items } = (await store.key.get(`/runs?outcome=${outcome}`)).body;
    expect(items).toMatchObject(runs.map(({ ref }) => ({ ref, outcome })));
  }
  const overview = await getOverview(store.ctx, await store.key.actor(), {});
  expect(overview!.total.outcomes).toEqual({ waiting: 1, resume_refused: 2, restart_required: 1 });

  await rejected.ask();
  expect((await store.key.get(`/runs/${rejected.ref}`)).body.outcome).toBe("waiting");
});
