import { and, eq, inArray } from "drizzle-orm";
import { z } from "zod";
import { records } from "@/db/schema/ledger";
import { IntentlogError } from "@/lib/core/errors";
import { stepNumber } from "@/lib/core/events/fields";
import { isRecordOf } from "@/lib/core/ledger/record";
import { excerptOf } from "@/lib/core/origins/excerpt";
import type { Origin } from "@/lib/core/origins/origin-index";
import { untrustedFlows } from "@/lib/core/origins/untrusted-flow";
import type { OriginView, StepOrigins } from "@/lib/core/origins/views";
import { foldStep } from "@/lib/core/run/step";
import { truncate } from "@/lib/core/text";
import { validate } from "@/lib/core/validate";
import { readRecords, recordsOfSteps } from "@/lib/features/ledger/read-records";
import { auditRead, requireContentAccess } from "@/lib/features/reading/read-content";
import { openRun, type Run } from "@/lib/features/runs/find-run";
import { effectCorrections } from "@/lib/features/tools/corrections";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { VALUE_SHOWN } from "./list-origins";
import { inGroups, readTexts } from "./read-texts";
import { traceCalls } from "./trace-calls";

const VALUES_SHOWN = 100;

async function viewOrigins(ctx: Context, run: Run, origins: readonly Origin[]): Promise<Map<Origin, OriginView>> {
  const positions = origins.map(({ position }) => position);
  const steps = origins.flatMap(({ step }) => step ?? []);
  const sources = await readRecords(ctx.db, and(eq(records.chain, run.chain.id), inArray(records.position, positions)));
  const ofSteps = await recordsOfSteps(ctx.db, run.chain.id, steps);
  const calls = new Map(
    ofSteps.flatMap(({ event, entry }) => (event.type === "step" ? [[event.step, { entry, tool: event.tool }]] : [])),
  );

  const views = new Map<Origin, OriginView>();
  for (const group of inGroups(sources)) {
    const { texts } = await readTexts(ctx, run, group);
    for (const { position, entry } of group) {
      const text = texts.get(position);
      if (text === undefined) continue;
      for (const origin of origins.filter((other) => other.position === position)) {
        const row = calls.get(origin.step ?? 0) ?? { entry, tool: null };
        views.set(origin, { ...origin, ...row, excerpt: excerptOf(text, origin) });
      }
    }
  }
  return views;
}

/** Each value of one step's arguments, with the passages that held it. Untrusted targets come first. */
export async function stepOrigins(ctx: Context, actor: Actor, ref: string, number: unknown): Promise<StepOrigins> {
  const run = await openRun(ctx.db, actor, ref, "content.read");
  await requireContentAccess(ctx, actor, run);
  const { step } = validate(z.object({ step: z.coerce.number().pipe(stepNumber) }), { step: number });
  const [call] = await recordsOfSteps(ctx.db, run.chain.id, [step]);
  if (!call || !isRecordOf(call, "step", "step.denied")) {
    throw new IntentlogError("not_found", `This run has no step ${step}.`);
  }

  const [traced] = await traceCalls(ctx, run, [call]);
  const { effect } = foldStep(call, [], await effectCorrections(ctx.db, run.chain.project));
  const all = (traced?.values ?? [])
    .filter(({ partial, from }) => !partial || from.length > 0)
    .map((value) => ({ ...value, untrusted: untrustedFlows([value], effect).length > 0 }))
    .sort((a, b) => Number(b.untrusted) - Number(a.untrusted));
  const shown = all.slice(0, VALUES_SHOWN);
  const origins = shown.flatMap(({ from }) => from);
  const views = await viewOrigins(ctx, run, origins);
  const values = shown.map((value) => ({
    ...value,
    value: truncate(value.value, VALUE_SHOWN),
    from: value.from.flatMap((origin) => views.get(origin) ?? []),
  }));

  if (traced?.values) await auditRead(ctx, actor, run, { origins: "step", step });
  return {
    step,
    entry: call.entry,
    tool: call.event.tool,
    values: traced?.values ? values : null,
    omitted: all.length - shown.length,
    complete: traced?.complete ?? false,
  };
}
