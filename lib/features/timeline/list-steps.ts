import { and, eq, gte, inArray } from "drizzle-orm";
import { z } from "zod";
import { records } from "@/db/schema/ledger";
import { LIMITS } from "@/lib/core/limits";
import { cursorParts, pageOf, paging } from "@/lib/core/paging";
import type { Page, StepView } from "@/lib/core/run/views";
import { validate } from "@/lib/core/validate";
import { readRecords } from "@/lib/features/ledger/read-records";
import { openRun } from "@/lib/features/runs/find-run";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { viewEntries } from "./view-entries";

export const stepQuery = z.object({
  from: z.coerce.number().int().min(1).max(LIMITS.stepNumber).default(1).describe("The lowest step number"),
  ...paging,
});

/** A run's calls by step number, denied ones too. */
export async function listSteps(ctx: Context, actor: Actor, ref: string, input: unknown): Promise<Page<StepView>> {
  const run = await openRun(ctx.db, actor, ref, "runs.read");
  const { from, limit, cursor } = validate(stepQuery, input);
  const first = Math.min(cursorParts(cursor)[0] ?? from, LIMITS.stepNumber + 1);
  const calls = and(
    eq(records.chain, run.chain.id),
    gte(records.step, first),
    inArray(records.type, ["step", "step.denied"]),
  );
  const found = await readRecords(ctx.db, calls, { orderBy: [records.step], limit: limit + 1 });
  const steps = (await viewEntries(ctx, run, found)).flatMap((row) => (row.kind === "step" ? [row.step] : []));
  return pageOf(steps, limit, ({ step }) => [step + 1]);
}
