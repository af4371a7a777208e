import { and, desc, eq, getTableColumns, isNull, lt, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { holds } from "@/db/schema/governance";
import { name } from "@/lib/core/events/fields";
import { isOverdue } from "@/lib/core/governance/policy-change";
import type { HoldScope } from "@/lib/core/governance/scope";
import type { Reason } from "@/lib/core/governance/views";
import { cursorParts, pageOf, paging } from "@/lib/core/paging";
import type { Page } from "@/lib/core/run/views";
import { validate } from "@/lib/core/validate";
import { reasonReader } from "@/lib/features/retention/reasons";
import { heldChains } from "@/lib/features/retention/scopes";
import { senderName } from "@/lib/features/retention/sender-name";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";

export const holdsQuery = z.object({
  ...paging,
  standing: z.stringbool().optional(),
  /** Only the holds that stand on this run. */
  ref: name.optional(),
});

export interface HoldView {
  id: string;
  scope: HoldScope;
  /** The executor's id of the run, for a hold on one run. */
  runId: string | null;
  reason: Reason;
  reviewDate: string;
  reviewOverdue: boolean;
  placedAt: string;
  placedBy: string;
  /** The runs that it covers now. */
  runs: number;
  release: { at: string; by: string; reason: Reason } | null;
}

/** Newest first. */
export async function listHolds(ctx: Context, actor: Actor, input: unknown): Promise<Page<HoldView>> {
  authorise(actor, "audit.read");
  const { limit, cursor, standing, ref } = validate(holdsQuery, input);
  const { project } = actor;
  const [before] = cursorParts(cursor);
  const covered = (where: SQL): SQL => sql`from (${heldChains(project)}) held where held.hold = holds.id and ${where}`;
  const rows = await ctx.db.orm
    .select({
      ...getTableColumns(holds),
      placedBy: senderName(sql`holds.placed_by`),
      releasedBy: senderName(sql`holds.released_by`),
      runId: sql<string | null>`(select state ->> 'runId' from chains join runs on runs.chain = chains.id
        where holds.kind = 'run' and chains.ref = holds.value)`,
      runs: sql<number>`(select count(*)::int ${covered(sql`exists (select from runs where runs.chain = held.chain)`)})`,
    })
    .from(holds)
    .where(
      and(
        eq(holds.project, project),
        before === undefined ? undefined : lt(holds.position, sql`${before}::bigint`),
        standing ? isNull(holds.releasePosition) : undefined,
        ref ? sql`exists (select ${covered(sql`chain = (select id from chains where ref = ${ref})`)})` : undefined,
      ),
    )
    .orderBy(desc(holds.position))
    .limit(limit + 1);

  const { items, nextCursor } = pageOf(rows, limit, ({ position }) => [position]);
  const read = await reasonReader(
    ctx,
    ctx.db,
    project,
    items.flatMap((hold) => [hold.reason, hold.releaseReason]),
  );
  const views = items.map(({ id, kind, value, reason, reviewDate, placedAt, placedBy, runs, runId, ...release }) => ({
    id,
    scope: { kind, value },
    runId,
    reason: read(reason),
    reviewDate,
    reviewOverdue: !release.releasedAt && isOverdue(reviewDate, ctx.now()),
    placedAt: placedAt.toISOString(),
    placedBy,
    runs,
    release: release.releasedAt &&
      release.releaseReason && {
        at: release.releasedAt.toISOString(),
        by: release.releasedBy,
        reason: read(release.releaseReason),
      },
  }));
  return { items: views, nextCursor };
}
