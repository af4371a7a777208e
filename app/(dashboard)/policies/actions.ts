"use server";

import { fieldsOf, signedInAction } from "@/app/_server/action";
import { registerPolicy } from "@/lib/features/policies/register-policy";

export const registerPolicyAction = signedInAction(async ({ ctx, actor }, form) => {
  const { set, version, language, text, rules = "" } = fieldsOf(form);
  const names = { set: set?.trim() || undefined, version: version?.trim() || undefined };
  const declared = rules.split(",").flatMap((rule) => rule.trim() || []);
  await registerPolicy(ctx, actor, { ...names, language, text, rules: declared });
});
