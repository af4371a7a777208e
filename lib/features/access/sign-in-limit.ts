import { and, eq, lte, sql } from "drizzle-orm";
import { parse as parseCookies } from "hono/utils/cookie";
import type { Db } from "@/db/database";
import { signInAttempts } from "@/db/schema/access";
import { accounts, users } from "@/db/schema/sign-in";
import { IntentlogError } from "@/lib/core/errors";
import { plural } from "@/lib/core/text";
import type { Context } from "@/lib/server/context";
import { secretDigest } from "@/lib/server/crypto";
import { PASSWORD_PROVIDER } from "./users";

const WINDOW_MS = 5 * 60_000;
const FROM_ONE_SOURCE = 10;
const FROM_ALL_STRANGERS = 30;
const ON_ALL_ACCOUNTS = { fromOneSource: 50, fromAllStrangers: 500 };
const ALL_ACCOUNTS = "*";
const BROWSER_COOKIE = "intentlog.browser";
const BROWSER_SECONDS = 365 * 24 * 60 * 60;

const accountKey = (ctx: Context, email: string): string => ctx.keys.keyedHash("sign-in", email);

/** What a browser holds once it has signed in. It is no credential, and a new password voids it. */
async function browserMark(ctx: Context, email: string): Promise<string> {
  const [account] = await ctx.db.orm
    .select({ password: accounts.password })
    .from(accounts)
    .innerJoin(users, eq(users.id, accounts.userId))
    .where(and(eq(users.email, email), eq(accounts.providerId, PASSWORD_PROVIDER)));
  return ctx.keys.keyedHash("known-browser", email, account?.password ?? "");
}

export async function browserCookie(ctx: Context, email: string): Promise<string> {
  const secure = ctx.settings.publicUrl?.startsWith("https:") ? "; Secure" : "";
  return `${BROWSER_COOKIE}=${await browserMark(ctx, email)}; Max-Age=${BROWSER_SECONDS}; Path=/; HttpOnly; SameSite=Lax${secure}`;
}

type Limit = [account: string, source: string, limit: number];

/** The counts that an attempt adds to, each with its limit. Strangers cannot reach that of the account's own browsers. */
async function limitsOf(ctx: Context, email: string, headers: Headers): Promise<Limit[]> {
  const account = accountKey(ctx, email);
  const mark = parseCookies(headers.get("cookie") ?? "", BROWSER_COOKIE)[BROWSER_COOKIE];
  if (mark && secretDigest(mark) === secretDigest(await browserMark(ctx, email)))
    return [[account, "known", FROM_ONE_SOURCE]];
  // The nearest proxy's word, or the socket's. A forged one gains no more than the limit on all strangers.
  const address = headers.get("x-forwarded-for")?.split(",").at(-1)?.trim() ?? "";
  const source = ctx.keys.keyedHash("sign-in-source", address);
  return [
    [account, source, FROM_ONE_SOURCE],
    [account, "strangers", FROM_ALL_STRANGERS],
    [ALL_ACCOUNTS, source, ON_ALL_ACCOUNTS.fromOneSource],
    [ALL_ACCOUNTS, "strangers", ON_ALL_ACCOUNTS.fromAllStrangers],
  ];
}

/**
 * Counts an attempt on every server's behalf, before the password is checked, so that parallel guesses count too.
 * Gives a function that takes it back, for when the password was right.
 */
export async function countAttempt(ctx: Context, email: string, headers: Headers): Promise<() => Promise<void>> {
  const now = ctx.now();
  const limits = await limitsOf(ctx, email, headers);
  const { count, endsAt, source: sourceColumn } = signInAttempts;
  await ctx.db.orm.delete(signInAttempts).where(lte(endsAt, now));
  await ctx.db.transaction(async (tx) => {
    for (const [account, source, limit] of limits) {
      const [counted] = await tx.orm
        .insert(signInAttempts)
        .values({ account, source, count: 1, endsAt: new Date(now.getTime() + WINDOW_MS) })
        .onConflictDoUpdate({ target: [signInAttempts.account, sourceColumn], set: { count: sql`${count} + 1` } })
        .returning();
      if (!counted || counted.count <= limit) continue;
      const minutes = plural(Math.max(1, Math.ceil((counted.endsAt.getTime() - now.getTime()) / 60_000)), "minute");
      const way = source === "known" ? "" : ", or from a browser in which you have signed in before";
      throw new IntentlogError("rate_limited", `Too many attempts. Try again in ${minutes}${way}.`);
    }
  });
  return async () => {
    for (const [account, source] of limits) {
      await ctx.db.orm
        .update(signInAttempts)
        .set({ count: sql`${count} - 1` })
        .where(and(eq(signInAttempts.account, account), eq(sourceColumn, source)));
    }
  };
}

export async function forgetAttempts(ctx: Context, tx: Db, email: string): Promise<void> {
  await tx.orm.delete(signInAttempts).where(eq(signInAttempts.account, accountKey(ctx, email)));
}
