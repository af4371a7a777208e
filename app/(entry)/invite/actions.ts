"use server";

import { redirect } from "next/navigation";
import { fieldsOf, publicAction } from "@/app/_server/action";
import { requestHeaders, setSessionCookies } from "@/app/_server/visit";
import { projectHref } from "@/components/shell/href";
import { acceptInvitation } from "@/lib/features/access/accept-invitation";

export const acceptInvitationAction = publicAction(async (ctx, form) => {
  const { project, cookies } = await acceptInvitation(ctx, fieldsOf(form), await requestHeaders());
  await setSessionCookies(cookies);
  redirect(projectHref(project, "/"));
});
