import { advanceFollower } from "@/lib/features/ledger/outbox";
import type { Context } from "@/lib/server/context";
import type { Job } from "@/lib/server/jobs";
import { isAnyDue, logFollower } from "./backlog";
import { extendLog } from "./extend-log";
import { saveTreeHead } from "./save-tree-head";
import { fetchSavedNotes, fileTarget, targetsOf } from "./targets";

const END_OF_TIME = new Date("9999-12-31");

/** Logs every change so far, and `also` these chains, and copies the tree head out. It needs no background job. */
export async function bringLogUpToDate(ctx: Context, also: readonly number[] = []): Promise<void> {
  await fetchSavedNotes(ctx);
  while (await advanceFollower(ctx, logFollower));
  for (let more = await extendLog(ctx, END_OF_TIME, also); more; ) more = await extendLog(ctx, END_OF_TIME);
  await saveTreeHead(ctx, targetsOf(ctx));
}

const copyTreeHead: Job = {
  name: "copy-tree-head",
  isUrgent: true,
  everyMs: 30_000,
  async run(ctx) {
    await fetchSavedNotes(ctx);
    await saveTreeHead(ctx, targetsOf(ctx));
    return false;
  },
};

const growLog: Job = {
  name: "grow-log",
  isUrgent: true,
  everyMs: 1_000,
  async run(ctx) {
    if (!(await isAnyDue(ctx.db, ctx.now()))) return false;
    const hasMore = await extendLog(ctx, ctx.now());
    await saveTreeHead(ctx, [fileTarget(ctx)]);
    return hasMore;
  },
};

/** In this order, a server that starts has seen the copies elsewhere before it signs anything. */
export const logJobs: Job[] = [copyTreeHead, growLog];
