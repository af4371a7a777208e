import { and, between, eq } from "drizzle-orm";
import { z } from "zod";
import { records } from "@/db/schema/ledger";
import { cursorParts, pageOf, paging } from "@/lib/core/paging";
import type { Page } from "@/lib/core/run/views";
import type { PlacedEntry } from "@/lib/core/timeline/entry";
import { validate } from "@/lib/core/validate";
import { readRecords } from "@/lib/features/ledger/read-records";
import { openRun } from "@/lib/features/runs/find-run";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { viewEntries } from "./view-entries";

export const timelineQuery = z.object({
  from: z.coerce.number().int().min(0).max(2e9).default(0).describe("The first row, counted from 0"),
  ...paging,
});

/** Any window of a run's rows, at a cost that does not depend on the run's length. */
export async function readTimeline(
  ctx: Context,
  actor: Actor,
  ref: string,
  input: unknown,
): Promise<Page<PlacedEntry>> {
  const run = await openRun(ctx.db, actor, ref, "runs.read");
  const { from, limit, cursor } = validate(timelineQuery, input);
  const first = Math.min(cursorParts(cursor)[0] ?? from, 2e9);
  const window = and(eq(records.chain, run.chain.id), between(records.entry, first, first + limit));
  const found = await readRecords(ctx.db, window, { orderBy: [records.entry] });
  const { items, nextCursor } = pageOf(found, limit, ({ entry }) => [(entry ?? 0) + 1]);
  return { items: await viewEntries(ctx, run, items), nextCursor };
}
