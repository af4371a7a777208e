import { cookies, headers } from "next/headers";
import { NextResponse } from "next/server";
import { cache } from "react";
import { explainRefusal, type Permission, PROJECT_COOKIE } from "@/lib/core/access";
import { signedInActor } from "@/lib/features/access/authenticate";
import { type Actor, can } from "@/lib/server/actor";
import { type Context, sharedContext } from "@/lib/server/context";

export interface Visit {
  ctx: Context;
  actor: Actor;
}

export async function requestContext(): Promise<Context> {
  // Touching the request first tells Next that there is nothing to render at build time, when no context exists.
  await headers();
  return sharedContext();
}

/** The signed-in person, acting in `project` if one is named and else in the one they last looked at. */
export const currentVisit = (project?: string): Promise<Visit | null> => visitOnce(project);

/** A page and its layout share one look at the session. */
const visitOnce = cache(async (project: string | undefined): Promise<Visit | null> => {
  const ctx = await requestContext();
  // The jar, unlike the request's headers, already has a session that this request's action has just started.
  const jar = await cookies();
  const choice = { required: project, preferred: jar.get(PROJECT_COOKIE)?.value };
  const actor = await signedInActor(ctx, new Headers({ cookie: jar.toString() }), choice);
  return actor && { ctx, actor };
});

/** For a button's `disabledReason`. The feature behind the button makes the real check. */
export function whyNot(actor: Actor, permission: Permission, project?: string): string | undefined {
  return can(actor, permission, project) ? undefined : explainRefusal(permission);
}

/** Passes on the `Set-Cookie` headers that start or end a session. */
export async function setSessionCookies(setCookies: string[]): Promise<void> {
  const jar = await cookies();
  const parsed = new NextResponse(null, { headers: setCookies.map((value) => ["set-cookie", value]) }).cookies;
  for (const cookie of parsed.getAll()) {
    if (cookie.value) jar.set(cookie);
    else jar.delete(cookie);
  }
}

export const requestHeaders = async (): Promise<Headers> => new Headers(await headers());
