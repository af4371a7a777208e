import { eq, isNotNull, isNull, lt, or } from "drizzle-orm";
import { objectScans } from "@/db/schema/content";
import { projects } from "@/db/schema/projects";
import { DAY_MS } from "@/lib/core/retention";
import { isBackingUp } from "@/lib/features/backup/under-way";
import { fenceAppends, lockGovernance } from "@/lib/features/retention/clock";
import type { Context } from "@/lib/server/context";
import type { Job } from "@/lib/server/jobs";
import { contentBucket, deleteDoomed, unreferenced } from "./objects";

/** A younger object most likely belongs to a commit under way. Safety does not rest on this, but on the fence. */
const SETTLED_MS = 10 * 60_000;

const CONTENT_KEY = /^[^/]+\/[0-9a-f]{32}\/[0-9a-f]{24}$/;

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
    const settled = objects.filter(({ modifiedAt }) => now.getTime() - modifiedAt.getTime() > SETTLED_MS);
    await removeOrphans(
      ctx,
      project,
      settled.map(({ key }) => key).filter((key) => CONTENT_KEY.test(key)),
    );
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
