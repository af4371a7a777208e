"use server";

import { redirect } from "next/navigation";
import { fieldsOf, publicAction } from "@/app/_server/action";
import { requestContext, requestHeaders, setSessionCookies } from "@/app/_server/visit";
import { signIn, signOut } from "@/lib/features/access/sessions";
import { localPath } from "./local-path";

export const signInAction = publicAction(async (ctx, form) => {
  const { next, ...credentials } = fieldsOf(form);
  await setSessionCookies(await signIn(ctx, credentials, await requestHeaders()));
  redirect(localPath(next));
});

export async function signOutAction(): Promise<void> {
  await setSessionCookies(await signOut(await requestContext(), await requestHeaders()));
  redirect("/sign-in");
}
