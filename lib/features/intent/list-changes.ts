import { gt } from "drizzle-orm";
import { z } from "zod";
import { records } from "@/db/schema/ledger";
import { applyChange, type IntentChange } from "@/lib/core/intent/changes";
import { INTENT_EVENTS } from "@/lib/core/intent/state";
import { cursorParts, paging } from "@/lib/core/paging";
import type { Page, Viewed } from "@/lib/core/run/views";
import { validate } from "@/lib/core/validate";
import { readRecords } from "@/lib/features/ledger/read-records";
import { openRun } from "@/lib/features/runs/find-run";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { checkpointsUpTo, intentAt, ofRun, soundOnly } from "./intent-records";
import { viewTexts } from "./view-texts";

/** A page reads no more records than this, so it may be short or empty and still have a next one. */
const RECORDS_READ = 1_000;

export const changeQuery = z.object(paging);

/** Every change to a run's goal and constraints, oldest first. One record's changes are never split over pages. */
export async function listIntentChanges(
  ctx: Context,
  actor: Actor,
  ref: string,
  input: unknown,
): Promise<Page<Viewed<IntentChange>>> {
  const { db } = ctx;
  const run = await openRun(ctx.db, actor, ref, "runs.read");
  const { limit, cursor } = validate(changeQuery, input);
  const after = Math.min(cursorParts(cursor)[0] ?? 0, run.chain.records);
  const found = await readRecords(db, ofRun(run, INTENT_EVENTS, gt(records.position, after)), { limit: RECORDS_READ });
  let { intent } = await intentAt(db, run, after);
  let checkpoint = await checkpointsUpTo(db, run, after);
  let stoppedAt = found.length === RECORDS_READ ? found.at(-1) : undefined;

  const items: IntentChange[] = [];
  for (const stored of found) {
    if (stored.event.type === "checkpoint") checkpoint++;
    for (const record of soundOnly([stored])) {
      const applied = applyChange(intent, record);
      intent = applied.intent;
      items.push(...applied.changes.map((change) => ({ ...change, position: record.position, checkpoint })));
    }
    if (items.length >= limit && stored !== found.at(-1)) {
      stoppedAt = stored;
      break;
    }
  }
  return { items: await viewTexts(ctx, run, items), nextCursor: stoppedAt ? String(stoppedAt.position) : null };
}
