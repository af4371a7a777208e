import { expect, test } from "vitest";
import { derivedFindings } from "@/lib/features/findings/derived";
import { ACCOUNT, steeredRun } from "@/tests/support/findings";
import { removeRun } from "@/tests/support/remove-run";
import { storeForFile } from "@/tests/support/store";

const store = storeForFile();

async function raised() {
  const { ref } = await store.key.record(steeredRun().events);
  const [{ id }] = (await store.key.get(`/runs/${ref}/findings`)).body.items;
  const [{ chain }] = await store.rows(`select chain from findings where id = '${id}'`);
  return { ref, id, chain };
}

test("a decision needs a reason, is audited, and survives a rebuild with its assignee", async () => {
  const { ref, id, chain } = await raised();
  const responder = await store.member(["responder"]);
  const decide = (body) => responder.send("PUT", `/findings/${id}/status`, body);
  expect((await decide({ status: "dismissed", reason: " " })).status).toBe(400);
  expect((await decide({ status: "dismissed", reason: "A known supplier" })).body.status).toBe("dismissed");
  expect((await decide({ status: "dismissed", reason: "Again" })).status).toBe(409);
  const assignee = (await responder.actor()).id;
  await responder.send("PUT", `/findings/${id}/assignee`, { assignee });

  await store.rows(`update findings set step = 9 where id = '${id}'`);
  await store.ctx.db.transaction((tx) => derivedFindings.rebuild(store.ctx, tx, [chain]));
  const kept = [{ id, step: 2, status: "dismissed", assignee: { id: assignee } }];
  expect((await store.key.get(`/runs/${ref}/findings`)).body.items).toMatchObject(kept);
  expect((await responder.get("/findings?assignee=me")).body.items).toMatchObject(kept);
  expect((await responder.get("/findings?assignee=me&status=active")).body.items).toEqual([]);
  expect((await responder.get(`/findings/${id}`)).body.history).toMatchObject([
    { action: "dismissed", reason: "A known supplier" },
    { action: "assigned" },
  ]);
});

test("a viewer sees a finding but no reason, cannot act on it and cannot be given it", async () => {
  const { id } = await raised();
  const viewer = await store.member(["viewer"]);
  const decision = { status: "acknowledged", reason: "Looking" };
  expect((await viewer.send("PUT", `/findings/${id}/status`, decision)).status).toBe(403);
  await store.key.send("PUT", `/findings/${id}/status`, decision);
  expect((await viewer.get(`/findings/${id}`)).body.history).toMatchObject([{ by: "An API key", reason: null }]);
  const assignee = (await viewer.actor()).id;
  expect((await store.key.send("PUT", `/findings/${id}/assignee`, { assignee })).status).toBe(400);
  const outsider = await store.keyWith(["respond"], await store.newProject());
  expect((await outsider.get(`/findings/${id}`)).status).toBe(404);
});

test("a stored finding holds no argument's path or value, and goes with its run's records", async () => {
  const { id, chain } = await raised();
  expect(JSON.stringify(await store.rows("select * from findings"))).not.toMatch(
    new RegExp(`${ACCOUNT}|recipient`, "i"),
  );
  await removeRun(store.ctx, chain, { reason: "erased", basis: "test" });
  expect(await store.rows(`select from findings where id = '${id}'`)).toEqual([]);
});
