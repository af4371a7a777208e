import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { runs } from "@/db/schema/runs";
import { isDigest } from "@/lib/core/crypto";
import { name } from "@/lib/core/events/fields";
import { cursorParts, paging } from "@/lib/core/paging";
import type { Page } from "@/lib/core/run/views";
import { PIVOT_KINDS, type PivotTotals, type RunHit } from "@/lib/core/search/views";
import { validate } from "@/lib/core/validate";
import { IS_OPEN, openFilter } from "@/lib/features/runs/list-runs";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { hitsOf, newestAmong, wholeRun } from "./hits";
import { sharing, sightingsOf } from "./sightings";
import { totalsOf } from "./totals";

export const pivotQuery = z
  .object({ kind: z.enum(PIVOT_KINDS), value: name, open: openFilter, ...paging })
  .refine(({ kind, value }) => kind !== "digest" || isDigest(value), {
    path: ["value"],
    error: "must be sha256: and 64 lower-case hex digits",
  });

/** The runs that share a digest, tool, rule or policy version, the newest first, with totals over all of them. */
export async function listPivot(ctx: Context, actor: Actor, input: unknown): Promise<Page<RunHit> & PivotTotals> {
  authorise(actor, "runs.read");
  const { open, limit, cursor, ...pivot } = validate(pivotQuery, input);
  const among = open ? IS_OPEN : undefined;
  const totals = await totalsOf(ctx.db, actor.project, pivot, { among });
  const where = and(eq(runs.project, actor.project), sharing(actor.project, pivot, totals), among);
  const found = await newestAmong(ctx.db, where, cursorParts(cursor)[0], limit + 1);
  const chains = found.slice(0, limit);
  const sightings = await sightingsOf(ctx.db, pivot, chains);
  // Only a run whose records were altered has no sighting. It is listed all the same.
  const items = await hitsOf(ctx, actor, chains, (run) => sightings.get(run.chain.id) ?? wholeRun(run));
  return { items, nextCursor: found[limit]?.toString() ?? null, ...totals };
}
