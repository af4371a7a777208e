"use server";

import { fieldsOf, signedInAction } from "@/app/_server/action";
import { requestHeaders, setSessionCookies } from "@/app/_server/visit";
import { changePassword } from "@/lib/features/access/passwords";

export const changePasswordAction = signedInAction(async ({ ctx, actor }, form) => {
  await setSessionCookies(await changePassword(ctx, actor, fieldsOf(form), await requestHeaders()));
  return { message: "Your password is changed, and your other sessions have ended." };
});
