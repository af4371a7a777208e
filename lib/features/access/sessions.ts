import { z } from "zod";
import { IntentlogError } from "@/lib/core/errors";
import { validate } from "@/lib/core/validate";
import type { Context } from "@/lib/server/context";
import { signInOf } from "@/lib/server/sign-in";
import { browserCookie, countAttempt } from "./sign-in-limit";
import { email } from "./users";

const credentials = z.object({ email, password: z.string().max(256) });

/** Gives the `Set-Cookie` headers that start a session. `headers` are the request's, for the limit on attempts. */
export async function signIn(ctx: Context, input: unknown, headers = new Headers()): Promise<string[]> {
  const body = validate(credentials, input);
  const takeBack = await countAttempt(ctx, body.email, headers);
  const response = await (await signInOf(ctx)).api.signInEmail({ body, asResponse: true });
  if (!response.ok) throw new IntentlogError("unauthenticated", "The email address or the password is wrong.");
  await takeBack();
  return [...response.headers.getSetCookie(), await browserCookie(ctx, body.email)];
}

/** The same, for someone whom the caller has identified in another way. */
export async function sessionFor(ctx: Context, userId: string): Promise<string[]> {
  return (await (await signInOf(ctx)).api.vouchFor({ body: { userId }, asResponse: true })).headers.getSetCookie();
}

/** Ends the session, and gives the `Set-Cookie` headers that clear it. */
export async function signOut(ctx: Context, headers: Headers): Promise<string[]> {
  return (await (await signInOf(ctx)).api.signOut({ headers, asResponse: true })).headers.getSetCookie();
}
