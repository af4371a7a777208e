import { expect, test } from "vitest";
import { revokeKey } from "@/lib/features/access/revoke-key";
import { runOf } from "../support/events";
import { storeForFile } from "../support/store";

const store = storeForFile();

test("a key that has just recorded is refused at once when it is revoked, and others in its commit are not", async () => {
  const admin = await (await store.admin()).actor();
  const key = await store.keyWith(["ingest"]);
  const [open, other] = [runOf(), runOf()];
  const first = [open.started(), open.step(1)];
  const { ref } = await key.record(first);
  await store.key.record([other.started()]);
  await revokeKey(store.ctx, admin, (await key.actor()).id);

  const [refused, taken] = await Promise.all([
    key.post("/events", { events: [open.result(1), open.step(2)] }),
    store.key.post("/events", { events: [other.step(1)] }),
  ]);
  expect([refused.status, refused.body.code, taken.status]).toEqual([401, "unauthenticated", 200]);
  for (const events of [first, [runOf().started()], [open.step(1, { tool: "another" })]]) {
    expect((await key.post("/events", { events })).status).toBe(401);
  }
  expect((await store.key.get(`/runs/${ref}`)).body.records).toBe(2);
  expect((await store.key.get("/runs")).body.items).toHaveLength(2);
});
