import { eq, isNotNull, isNull, lt, or, sql } from "drizzle-orm";
import { rowSet } from "@/db/database";
import { objectScans } from "@/db/schema/content";
import { projects } from "@/db/schema/projects";
import { DAY_MS, longestContentDays } from "@/lib/core/retention";
import { isBackingUp } from "@/lib/features/backup/under-way";
import { fenceAppends, lockGovernance } from "@/lib/features/retention/clock";
import { policyHistory } from "@/lib/features/retention/policy-history";
import type { Context } from "@/lib/server/context";
import type { Job } from "@/lib/server/jobs";
import { contentBucket, deleteDoomed, unreferenced } from "./objects";

/** A younger object most likely belongs to a commit under way. Safety does not rest on this, but on the fence. */
const SETTLED_MS = 10 * 60_000;

const CONTENT_KEY = /^[^/]+\/[0-9a-f]{32}\/[0-9a-f]{24}$/;

/**
 * A copy of the database, such as a snapshot restored for a drill, has no rows for what came after it was taken.
 * So a missing row counts only if the run has been heard from since, or if the object is past every window anyway.
 */
async function judgeable(
  ctx: Context,
  project: string,
  objects: readonly { key: string; modifiedAt: Date }[],
): Promise<string[]> {
  const days = Math.max(0, ...(await policyHistory(ctx.db, project)).slice(-1).map(longestContentDays));
  const outlived = new Date(ctx.now().getTime() - days * DAY_MS).toISOString();
  const rows = await ctx.db.rows<{ key: string }>(sql`
    select key from ${rowSet(objects, 'key text, "modifiedAt" timestamptz')}
    where "modifiedAt" < ${outlived}::text::timestamptz or "modifiedAt" < (
      select last_heard_at from chains join runs on runs.chain = chains.id where ref = split_part(key, '/', 2))`);
  return rows.map(({ key }) => key);
}

async function removeOrphans(ctx: Context, project: string, keys: readonly string[]): Promise<void> {
  const suspects = await unreferenced(ctx.db, keys);
  if (suspects.length === 0) return;
  // Past the fence, each append that uploaded one of these has either committed or can no longer commit.
  await ctx.db.transaction(async (tx) => {
    await lockGovernance(ctx, tx, project);
    await fenceAppends(tx, project);
  });
  const orphans = await unreferenced(ctx.db, suspects);
  if (!(await isBackingUp(ctx))) await contentBucket(ctx).remove(orphans);
}

/** Once a day, goes through each project's objects for those that a failed commit or a kill left behind. */
export const reapOrphans: Job = {
  name: "reap-orphans",
  isBulk: true,
  everyMs: 10 * 60_000,
  async run(ctx) {
    if (!ctx.settings.contentStore) return false;
    const now = ctx.now();
    const { after, movedAt } = objectScans;
    const [scan] = await ctx.db.orm
      .select({ project: projects.id, after })
      .from(projects)
      .leftJoin(objectScans, eq(objectScans.project, projects.id))
      .where(or(isNull(movedAt), isNotNull(after), lt(movedAt, new Date(now.getTime() - DAY_MS))))
      .limit(1);
    if (!scan) return false;

    const { project } = scan;
    const { objects, more } = await contentBucket(ctx).list(`${project}/`, scan.after ?? undefined);
    const settled = objects.filter(
      ({ key, modifiedAt }) => CONTENT_KEY.test(key) && now.getTime() - modifiedAt.getTime() > SETTLED_MS,
    );
    await removeOrphans(ctx, project, await judgeable(ctx, project, settled));
    const moved = { after: more ? objects.at(-1)?.key : null, movedAt: now };
    await ctx.db.orm
      .insert(objectScans)
      .values({ project, ...moved })
      .onConflictDoUpdate({ target: objectScans.project, set: moved });
    return true;
  },
};

/** Finishes what a sweep or an erasure was killed in the middle of. */
export const deleteDoomedObjects: Job = {
  name: "delete-doomed-objects",
  everyMs: 30_000,
  run: (ctx) => deleteDoomed(ctx),
};
