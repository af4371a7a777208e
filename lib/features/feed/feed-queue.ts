import { eq, type SQL, sql } from "drizzle-orm";
import { arrayOf, type Db, lockUntilCommit } from "@/db/database";
import { gradingFeed } from "@/db/schema/scores";
import type { Follower } from "@/lib/features/ledger/outbox";
import type { Context } from "@/lib/server/context";
import type { Derived } from "@/lib/server/derived";

/** Places are given and committed under one lock, so no reader sees a place before every lower one. */
const lockFeed = (tx: Db): Promise<void> => lockUntilCommit(tx, "feed");

async function enqueue(ctx: Context, tx: Db, chains: readonly number[], ifThere: SQL): Promise<void> {
  await lockFeed(tx);
  // Places keep up with the clock, so that after a backup is restored new ones still lie beyond every grader's cursor.
  await tx.rows(sql`select setval('grading_feed_place_seq',
    greatest(nextval('grading_feed_place_seq'), ${ctx.now().getTime()}::bigint))`);
  await tx.rows(sql`
    insert into grading_feed (chain, project)
    select chain, project from unnest(${arrayOf(chains, "bigint")}) with ordinality as sealed (chain, turn) join runs using (chain)
    where exists (select from seals where seals.chain = runs.chain) order by turn
    on conflict (chain) do ${ifThere}`);
}

/** A run that is sealed again, as for a late result, moves to the end. */
export const feedFollower: Follower = {
  name: "grading-feed",
  batch: 1_000,
  async follow(ctx, tx, changes) {
    const sealed = new Set(changes.flatMap(({ chain, sealed }) => (sealed ? chain : [])));
    if (sealed.size > 0) await enqueue(ctx, tx, [...sealed], sql`update set place = excluded.place`);
  },
};

export const derivedFeed: Derived = {
  name: "grading-feed",

  async purge(_ctx, tx, chain, gone) {
    if (gone === "content") return;
    await lockFeed(tx);
    await tx.orm.delete(gradingFeed).where(eq(gradingFeed.chain, chain));
  },

  /** A run keeps its place, so that graders' cursors still hold. */
  rebuild: (ctx, tx, chains) => enqueue(ctx, tx, chains, sql`update set project = excluded.project`),
};
