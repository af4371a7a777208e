import { eq } from "drizzle-orm";
import { z } from "zod";
import { members } from "@/db/schema/access";
import { projects } from "@/db/schema/projects";
import type { Role } from "@/lib/core/access";
import { title } from "@/lib/core/events/fields";
import { validate } from "@/lib/core/validate";
import { recordAudit } from "@/lib/features/audit/record-audit";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import type { Context } from "@/lib/server/context";
import { signedInActor } from "./authenticate";
import { readLink, spendLink } from "./links";
import { signIn } from "./sessions";
import { createUser, findUser, hashPassword, password, type User } from "./users";

export interface Invitation {
  email: string;
  project: string;
  projectName: string;
  roles: Role[];
  /** Then the person proves who they are by their session, or with the password that they already have. */
  hasAccount: boolean;
  isSignedIn: boolean;
}

export async function readInvitation(ctx: Context, token: string, headers = new Headers()): Promise<Invitation> {
  const link = await readLink(ctx, "invitation", token);
  const { email, project, roles } = link as Pick<Invitation, "email" | "project" | "roles">;
  const [named] = await ctx.db.orm.select({ name: projects.name }).from(projects).where(eq(projects.id, project));
  const user = await findUser(ctx.db, email);
  const isSignedIn = user !== undefined && (await signedInActor(ctx, headers))?.id === user.id;
  return { email, project, roles, projectName: named?.name ?? "", hasAccount: user !== undefined, isSignedIn };
}

const acceptance = z.object({ token: z.string(), name: title.optional() });
const withPassword = z.object({ password });

/** Joins the project, and gives the `Set-Cookie` headers of a session. */
export async function acceptInvitation(
  ctx: Context,
  input: unknown,
  headers?: Headers,
): Promise<{ project: string; cookies: string[] }> {
  const { token, name } = validate(acceptance, input);
  const { email, project, roles, hasAccount, isSignedIn } = await readInvitation(ctx, token, headers);
  // Someone who uses single sign-on has no password to give.
  const { password } = isSignedIn ? { password: "" } : validate(withPassword, input);
  const session = isSignedIn ? [] : hasAccount ? await signIn(ctx, { email, password }, headers) : undefined;
  const passwordHash = session ? undefined : await hashPassword(password);

  await ledgerTransaction(ctx, async (tx) => {
    const link = await spendLink(ctx, tx, "invitation", token);
    const user = passwordHash
      ? await createUser(ctx, tx, { email, name: name ?? email }, { passwordHash })
      : ((await findUser(tx, email)) as User);
    await tx.orm
      .insert(members)
      .values({ project, userId: user.id, roles, createdAt: ctx.now() })
      .onConflictDoNothing();
    const entry = { action: "member.joined", target: user.id, details: { roles, invitation: link.id } };
    await recordAudit(ctx, tx, { kind: "user", id: user.id, project }, entry);
  });
  return { project, cookies: session ?? (await signIn(ctx, { email, password }, headers)) };
}
