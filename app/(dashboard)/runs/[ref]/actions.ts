"use server";

import { fieldsOf, signedInAction } from "@/app/_server/action";
import { postScore } from "@/lib/features/scores/post-score";

export const gradeAction = signedInAction(async ({ ctx, actor }, form) => {
  const { ref = "", name, value, steps = "", comment } = fieldsOf(form);
  const cited = steps.match(/[^\s,;]+/g)?.map(Number);
  await postScore(ctx, actor, ref, { name: name?.trim(), value: value ? Number(value) : null, steps: cited, comment });
});
