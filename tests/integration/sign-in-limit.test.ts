import { expect, test } from "vitest";
import { acceptInvitation } from "@/lib/features/access/accept-invitation";
import { inviteMember } from "@/lib/features/access/invite-member";
import { signIn } from "@/lib/features/access/sessions";
import { countAttempt } from "@/lib/features/access/sign-in-limit";
import { governedForEachTest } from "../support/governance";
import { ADMIN, PASSWORD } from "../support/store";

const store = governedForEachTest();
const from = (address: string, cookie = "") => new Headers({ "x-forwarded-for": address, cookie });
const outcomeOf = (work: Promise<unknown>) => work.then(() => "ok").catch(({ code }) => code);
const attempt = (headers: Headers, { email = ADMIN, password = PASSWORD } = {}) =>
  outcomeOf(signIn(store.secondServer().ctx, { email, password }, headers));

test("ten wrong passwords, on any servers and at once, stop one address from trying one account for five minutes", async () => {
  await store.member(["viewer"]);
  const guesses = await Promise.all(
    Array.from({ length: 12 }, () => attempt(from("192.0.2.1"), { password: "wrong" })),
  );
  expect(guesses.sort()).toEqual([...Array(2).fill("rate_limited"), ...Array(10).fill("unauthenticated")]);
  expect(await attempt(from("192.0.2.1"), { email: ADMIN.toUpperCase() })).toBe("rate_limited");
  expect(await attempt(from("192.0.2.1"), { email: "member1@example.com" })).toBe("ok");
  expect(await attempt(from("192.0.2.2"))).toBe("ok");
  store.clock.offsetMs += 5 * 60_000;
  expect(await attempt(from("192.0.2.1"))).toBe("ok");
});

test("guesses from many addresses are limited too, but never keep the owner's own browser out", async () => {
  const cookies = await signIn(store.ctx, { email: ADMIN, password: PASSWORD });
  const known = from("192.0.2.99", cookies.at(-1)?.split(";")[0]);
  const guessFromAll = async () => {
    for (let host = 0; host < 30; host++) await countAttempt(store.ctx, ADMIN, from(`192.0.2.${host}`));
  };
  await guessFromAll();
  expect(await attempt(from("192.0.2.99", "intentlog.browser=made-up"))).toBe("rate_limited");
  expect(await attempt(known)).toBe("ok");

  await store.ok(store.operator.post("/password-resets", { email: ADMIN, password: PASSWORD }));
  expect(await attempt(from("192.0.2.99"))).toBe("ok");
  await guessFromAll();
  expect(await attempt(known)).toBe("rate_limited");
});

test("one password tried on many accounts is limited too, from one address and from many", async () => {
  const cookies = await signIn(store.ctx, { email: ADMIN, password: PASSWORD });
  const guess = (n: number, host: number) => countAttempt(store.ctx, `user${n}@example.com`, from(`192.0.2.${host}`));
  for (let n = 0; n < 50; n++) await guess(n, 0);
  expect([await attempt(from("192.0.2.0")), await attempt(from("192.0.2.1"))]).toEqual(["rate_limited", "ok"]);
  await store.rows("update sign_in_attempts set count = count + 449 where account = '*' and source = 'strangers'");
  await guess(50, 1);
  expect(await attempt(from("192.0.2.200"))).toBe("rate_limited");
  expect(await attempt(from("192.0.2.0", cookies.at(-1)?.split(";")[0]))).toBe("ok");
});

test("a session accepts its own invitation with no password, and nobody else's", async () => {
  const viewer = await store.member(["viewer"]);
  const inviter = { ...(await (await store.admin()).actor()), project: await store.newProject() };
  inviter.grants = (await store.operator.actor()).grants;
  const { path } = await inviteMember(store.ctx, inviter, { email: "member1@example.com", roles: ["viewer"] });
  const accept = ({ headers }) =>
    outcomeOf(acceptInvitation(store.ctx, { token: path.split("=")[1] }, new Headers(headers)));
  expect(await accept(await store.admin())).toBe("invalid_request");
  expect(await accept(viewer)).toBe("ok");
  expect((await viewer.actor()).grants.has(inviter.project)).toBe(true);
});
