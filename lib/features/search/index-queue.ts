import { eq, inArray, sql } from "drizzle-orm";
import { type Db, rowSet } from "@/db/database";
import { searchProgress, searchSegments } from "@/db/schema/search";
import { chainsUnseenBy, type Follower } from "@/lib/features/ledger/outbox";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import type { Derived } from "@/lib/server/derived";

/** An open run's last segment is made again as it grows, so it waits for more. Until then a search reads it. */
const OPEN_RUN_WAIT_MS = 60_000;

/** Only queues, so that no run, however large, can hold the cursor back. */
export const searchFollower: Follower = {
  name: "search",
  batch: 1_000,
  async follow(ctx, tx, changes) {
    const nowMs = ctx.now().getTime();
    const due = changes.map(({ chain, sealed }) => ({ chain, at: new Date(nowMs + (sealed ? 0 : OPEN_RUN_WAIT_MS)) }));
    await tx.rows(sql`
      insert into search_progress (chain, due_at)
      select chain, min(at) from ${rowSet(due, "chain bigint, at timestamptz")} join runs using (chain)
      group by chain order by chain
      on conflict (chain) do update set due_at = least(search_progress.due_at, excluded.due_at)`);
  },
};

/** Taking the row first waits for indexing under way, which may have read the content while it was live. */
async function startOver(ctx: Context, tx: Db, chains: number[]): Promise<void> {
  const set = { indexed: 0, dueAt: ctx.now() };
  await tx.orm
    .insert(searchProgress)
    .values(chains.toSorted((a, b) => a - b).map((chain) => ({ chain, ...set })))
    .onConflictDoUpdate({ target: searchProgress.chain, set });
  await tx.orm.delete(searchSegments).where(inArray(searchSegments.chain, chains));
}

export const derivedSearch: Derived = {
  name: "search",
  async purge(ctx, tx, chain, gone) {
    await startOver(ctx, tx, [chain]);
    if (gone === "records") await tx.orm.delete(searchProgress).where(eq(searchProgress.chain, chain));
  },
  rebuild: startOver,
};

/** How many of the project's runs have records that the index has yet to reach. A search reads those in full. */
export async function indexBacklog(ctx: Context, actor: Actor): Promise<{ waiting: number }> {
  authorise(actor, "runs.read");
  const [backlog] = await ctx.db.rows<{ waiting: number }>(sql`
    select count(*)::int as waiting
    from (select chain from search_progress where due_at is not null union ${chainsUnseenBy(searchFollower)}) queued
      join runs using (chain) join chains on id = chain left join search_progress using (chain)
    where runs.project = ${actor.project} and coalesce(indexed, 0) < records`);
  return backlog as { waiting: number };
}
