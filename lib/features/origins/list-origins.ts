import { and, eq, gte, inArray } from "drizzle-orm";
import { z } from "zod";
import { records } from "@/db/schema/ledger";
import { LIMITS } from "@/lib/core/limits";
import type { TracedValue } from "@/lib/core/origins/origin-index";
import { cursorParts, pageOf, paging } from "@/lib/core/paging";
import type { CallRecord } from "@/lib/core/run/step";
import type { Page } from "@/lib/core/run/views";
import { truncate } from "@/lib/core/text";
import { validate } from "@/lib/core/validate";
import { readRecords } from "@/lib/features/ledger/read-records";
import { auditRead, requireContentAccess } from "@/lib/features/reading/read-content";
import { openRun, type Run } from "@/lib/features/runs/find-run";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { inGroups } from "./read-texts";
import { type TracedCall, traceCalls } from "./trace-calls";

export const VALUE_SHOWN = 300;
const CALLS_AT_ONCE = 100;

export const originQuery = z.object(paging);

export type OriginItem = TracedValue & { step: number };

async function callsFrom(ctx: Context, run: Run, step: number, limit: number): Promise<CallRecord[]> {
  const isCall = inArray(records.type, ["step", "step.denied"]);
  const where = and(eq(records.chain, run.chain.id), gte(records.step, Math.min(step, LIMITS.stepNumber + 1)), isCall);
  return (await readRecords(ctx.db, where, { orderBy: [records.step], limit })) as CallRecord[];
}

async function* tracedFrom(ctx: Context, run: Run, step: number): AsyncGenerator<TracedCall> {
  for (let next = step; ; ) {
    const calls = await callsFrom(ctx, run, next, CALLS_AT_ONCE);
    for (const group of inGroups(calls)) yield* await traceCalls(ctx, run, group);
    const last = calls[CALLS_AT_ONCE - 1];
    if (!last) return;
    next = last.event.step + 1;
  }
}

/**
 * Every argument value that has an origin, by step. `complete` is false if some text could not be searched,
 * for this page or an earlier one.
 */
export async function listOrigins(
  ctx: Context,
  actor: Actor,
  ref: string,
  input: unknown,
): Promise<Page<OriginItem> & { complete: boolean }> {
  const run = await openRun(ctx.db, actor, ref, "content.read");
  await requireContentAccess(ctx, actor, run);
  const { limit, cursor } = validate(originQuery, input);
  const [firstStep = 1, firstIndex = 0, hasGaps = 0] = cursorParts(cursor);

  const found: { item: OriginItem; index: number }[] = [];
  let [complete, hasRead] = [hasGaps === 0, false];
  for await (const traced of tracedFrom(ctx, run, firstStep)) {
    const { step } = traced.call.event;
    hasRead ||= traced.values !== undefined;
    complete &&= traced.complete && traced.values !== undefined;
    for (const [index, value] of (traced.values ?? []).entries()) {
      if (value.from.length === 0 || (step === firstStep && index < firstIndex)) continue;
      found.push({ item: { step, ...value, value: truncate(value.value, VALUE_SHOWN) }, index });
    }
    if (found.length > limit) break;
  }
  if (hasRead) await auditRead(ctx, actor, run, { origins: "run", fromStep: firstStep });
  const { items, nextCursor } = pageOf(found, limit, ({ item, index }) => [item.step, index + 1, complete ? 0 : 1]);
  return { items: items.map(({ item }) => item), nextCursor, complete };
}
