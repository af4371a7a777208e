import { and, eq, gt, sql } from "drizzle-orm";
import { z } from "zod";
import { arrayOf } from "@/db/database";
import { runs } from "@/db/schema/runs";
import { gradingFeed } from "@/db/schema/scores";
import { cursorParts, pageOf, paging } from "@/lib/core/paging";
import type { Page, RunSummary } from "@/lib/core/run/views";
import { validate } from "@/lib/core/validate";
import { advanceFollower } from "@/lib/features/ledger/outbox";
import { selectRuns } from "@/lib/features/runs/find-run";
import { summaryOf } from "@/lib/features/runs/summary";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { feedFollower } from "./feed-queue";

export const feedQuery = z.object(paging);

/** Each `cursor` leads on from there, however much later. `nextCursor` is null while there is no more. */
export type Feed = Page<RunSummary & { cursor: string }> & { cursor: string };

/** The project's sealed runs, in the order in which their seals became known. */
export async function readFeed(ctx: Context, actor: Actor, input: unknown): Promise<Feed> {
  authorise(actor, "runs.read");
  const { limit, cursor } = validate(feedQuery, input);
  const [after = 0] = cursorParts(cursor);
  const moreToQueue = await advanceFollower(ctx, feedFollower);
  const places = await ctx.db.orm
    .select()
    .from(gradingFeed)
    .where(and(eq(gradingFeed.project, actor.project), gt(gradingFeed.place, after)))
    .orderBy(gradingFeed.place)
    .limit(limit + 1);
  const page = pageOf(places, limit, ({ place }) => [place]);

  const chains = page.items.map(({ chain }) => chain);
  const among = and(eq(runs.project, actor.project), sql`${runs.chain} = any(${arrayOf(chains, "bigint")})`);
  const byChain = new Map((await selectRuns(ctx.db, among)).map((run) => [run.chain.id, run]));
  const items = page.items.flatMap(({ chain, place }) => {
    const run = byChain.get(chain);
    return run ? { ...summaryOf(run, ctx.now()), cursor: String(place) } : [];
  });
  const reached = String(page.items.at(-1)?.place ?? after);
  return { items, cursor: reached, nextCursor: page.nextCursor ?? (moreToQueue ? reached : null) };
}
