import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { members } from "@/db/schema/access";
import { accounts, sessions, users } from "@/db/schema/sign-in";
import { IntentlogError } from "@/lib/core/errors";
import { validate } from "@/lib/core/validate";
import { recordAudit } from "@/lib/features/audit/record-audit";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { signIn } from "./sessions";
import { forgetAttempts } from "./sign-in-limit";
import { addAccount, email, findUser, hashPassword, PASSWORD_PROVIDER, password } from "./users";

/** Ends every session of the user, and is audited in each of their projects. */
async function setPassword(
  ctx: Context,
  actor: Actor,
  { id: userId, email }: { id: string; email: string },
  clear: string,
  action: string,
): Promise<void> {
  const passwordHash = await hashPassword(clear);
  await ledgerTransaction(ctx, async (tx) => {
    await tx.orm.delete(accounts).where(and(eq(accounts.userId, userId), eq(accounts.providerId, PASSWORD_PROVIDER)));
    await addAccount(ctx, tx, userId, { passwordHash });
    await tx.orm.delete(sessions).where(eq(sessions.userId, userId));
    await forgetAttempts(ctx, tx, email);
    const joined = await tx.orm.select().from(members).where(eq(members.userId, userId)).orderBy(members.project);
    for (const { project } of joined) await recordAudit(ctx, tx, { ...actor, project }, { action, target: userId });
  });
}

/** The signed-in person's address, and whether they sign in with a password at all. */
export async function accountOf(ctx: Context, actor: Actor): Promise<{ email: string; hasPassword: boolean }> {
  const rows = await ctx.db.orm
    .select({ email: users.email, provider: accounts.providerId })
    .from(users)
    .innerJoin(accounts, eq(accounts.userId, users.id))
    .where(eq(users.id, actor.id));
  if (!rows[0] || actor.kind !== "user")
    throw new IntentlogError("forbidden", "Only a signed-in person has an account.");
  return { email: rows[0].email, hasPassword: rows.some(({ provider }) => provider === PASSWORD_PROVIDER) };
}

const passwordChange = z.object({ current: z.string(), password });

/** Gives the `Set-Cookie` headers of a new session, since the old ones end. */
export async function changePassword(ctx: Context, actor: Actor, input: unknown, headers?: Headers): Promise<string[]> {
  const { email } = await accountOf(ctx, actor);
  const { current, password } = validate(passwordChange, input);
  await signIn(ctx, { email, password: current }, headers);
  await setPassword(ctx, actor, { id: actor.id, email }, password, "password.changed");
  return signIn(ctx, { email, password });
}

export const passwordReset = z.strictObject({ email, password });

/** Not for a project's admin: the same person may hold roles in projects that the admin has no part in. */
export async function resetPassword(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  if (actor.kind !== "operator")
    throw new IntentlogError("forbidden", "Run intentlog reset-password on the server itself.");
  const { email, password } = validate(passwordReset, input);
  const user = await findUser(ctx.db, email);
  if (!user) throw new IntentlogError("not_found", "Nobody signs in with that email address.");
  await setPassword(ctx, actor, user, password, "password.reset");
}
