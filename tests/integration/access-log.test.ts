import { expect, test } from "vitest";
import { changePassword } from "@/lib/features/access/passwords";
import { revokeKey } from "@/lib/features/access/revoke-key";
import { signIn } from "@/lib/features/access/sessions";
import { setRoles } from "@/lib/features/access/set-roles";
import { runOf } from "../support/events";
import { ADMIN, PASSWORD, storeForFile } from "../support/store";

const store = storeForFile();
const log = async (query: string) => (await store.key.get(`/access-log?${query}`)).body;

test("a read is found by its reader, its run and its reason, and shows all three", async () => {
  const { ref } = await store.key.record(runOf().whole(1));
  const { digest } = (await store.key.get(`/runs/${ref}/steps`)).body.items[0].result;
  const responder = await store.member(["responder"]);
  await responder.post(`/runs/${ref}/access`, { reason: "Incident 4471" });
  await responder.fetch(`/runs/${ref}/content/${digest}`);

  const read = {
    action: "content.read",
    who: "member1@example.com",
    target: ref,
    reason: "Incident 4471",
    details: { digest },
  };
  for (const q of ["MEMBER1@", ref, "incident 44"]) {
    expect(await log(`kind=reads&q=${q}`)).toMatchObject({
      complete: true,
      items: [read, { action: "content.opened" }],
    });
  }
  expect((await log("kind=exports")).items).toEqual([]);
  expect((await log("to=2000-01-01")).items).toEqual([]);
});

test("paging gives every entry once", async () => {
  const all = (await log("")).items.map(({ position }) => position);
  const first = await log("limit=2");
  const rest = await log(`cursor=${first.nextCursor}`);
  expect([...first.items, ...rest.items].map(({ position }) => position)).toEqual(all);
  expect(all).toEqual(all.map((_, index) => all.length - index));
});

test("removing a member and revoking a key take effect with the next request, and the last admin stays", async () => {
  const admin = await (await store.admin()).actor();
  const [member, key] = [await store.member(["viewer"]), await store.keyWith(["read"])];
  await setRoles(store.ctx, admin, { userId: (await member.actor()).id, roles: [] });
  await revokeKey(store.ctx, admin, (await key.actor()).id);
  expect([(await member.get("/runs")).status, (await key.get("/runs")).status]).toEqual([403, 401]);
  await expect(setRoles(store.ctx, admin, { userId: admin.id, roles: ["viewer"] })).rejects.toThrow(/last admin/);
});

test("changing a password needs the old one, and ends the other sessions", async () => {
  const session = await store.admin();
  const actor = await session.actor();
  await expect(changePassword(store.ctx, actor, { current: "wrong", password: "another password" })).rejects.toThrow(
    /wrong/,
  );
  expect(await changePassword(store.ctx, actor, { current: PASSWORD, password: "another password" })).not.toEqual([]);
  expect((await session.get("/runs")).status).toBe(401);
  await expect(signIn(store.ctx, { email: ADMIN, password: PASSWORD })).rejects.toThrow(/wrong/);
});

test("the operator can reset a password, and the reset is in the log", async () => {
  expect(
    (await store.operator.post("/password-resets", { email: "nobody@example.com", password: PASSWORD })).status,
  ).toBe(404);
  await store.operator.post("/password-resets", { email: ADMIN, password: PASSWORD });
  expect(await signIn(store.ctx, { email: ADMIN, password: PASSWORD })).not.toEqual([]);
  expect((await log("limit=1")).items).toMatchObject([{ action: "password.reset", who: "Local operator" }]);
});
