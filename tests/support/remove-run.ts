import { buryRun, finishRemovals, type Removal } from "@/lib/features/tombstones/remove-run";
import type { Context } from "@/lib/server/context";

/** Buries a run, and does the background work that follows. */
export async function removeRun(ctx: Context, chain: number, removal: Removal) {
  const tombstone = await ctx.db.transaction((tx) => buryRun(ctx, tx, chain, removal));
  while (await finishRemovals.run(ctx));
  return tombstone;
}
