import { eq, gt, type SQL, sql } from "drizzle-orm";
import { arrayOf, type Db } from "@/db/database";
import { outbox, outboxCursors } from "@/db/schema/outbox";
import type { Context } from "@/lib/server/context";
import type { Job } from "@/lib/server/jobs";

/** Records that one commit added to one chain. */
export interface Change {
  sequence: number;
  chain: number;
  fromPosition: number;
  toPosition: number;
  sealed: boolean;
}

/** Sees every change once, in order, whichever server made it. Its work commits together with its cursor. */
export interface Follower {
  name: string;
  batch: number;
  follow(ctx: Context, tx: Db, changes: Change[]): Promise<void>;
}

const SEQUENCER = "sequencer";
const SEQUENCER_BATCH = 5_000;

/** Runs `work` from a cursor and moves the cursor to what it returns, unless another server is already at it. */
async function withCursor(db: Db, name: string, work: (tx: Db, from: number) => Promise<number>): Promise<number> {
  await db.orm.insert(outboxCursors).values({ name, sequence: 0 }).onConflictDoNothing();
  return db.transaction(async (tx) => {
    const named = eq(outboxCursors.name, name);
    const [cursor] = await tx.orm.select().from(outboxCursors).where(named).for("update", { skipLocked: true });
    if (!cursor) return 0;
    const sequence = await work(tx, cursor.sequence);
    await tx.orm.update(outboxCursors).set({ sequence }).where(named);
    return sequence - cursor.sequence;
  });
}

async function anyRow(db: Db, condition: SQL): Promise<boolean> {
  return (await db.rows(sql`select from outbox where ${condition} order by sequence limit 1`)).length > 0;
}

/** Numbers committed rows, and says whether more are waiting. */
async function sequence(db: Db): Promise<boolean> {
  if (!(await anyRow(db, sql`sequence is null`))) return false;
  const numbered = await withCursor(db, SEQUENCER, async (tx, last) => {
    const rows = await tx.rows(sql`
      update outbox set sequence = ${last}::bigint + waiting.number
      from (select id, row_number() over (order by id) as number
        from (select id from outbox where sequence is null order by id limit ${SEQUENCER_BATCH}) oldest) waiting
      where outbox.id = waiting.id returning 1`);
    return last + rows.length;
  });
  return numbered === SEQUENCER_BATCH;
}

const cursorOf = (name: string): SQL => sql`coalesce((select sequence from outbox_cursors where name = ${name}), 0)`;

/** Selects `chain`: those with changes that the follower has yet to see. */
export const chainsUnseenBy = ({ name }: Follower): SQL =>
  sql`select chain from outbox where sequence is null or sequence > ${cursorOf(name)}`;

/** Gives a follower its next batch, and says whether more is waiting. */
export async function advanceFollower(ctx: Context, { name, batch, follow }: Follower): Promise<boolean> {
  const moreToNumber = await sequence(ctx.db);
  // Looking first keeps an idle server from writing.
  if (!(await anyRow(ctx.db, sql`sequence > ${cursorOf(name)}`))) return moreToNumber;
  const followed = await withCursor(ctx.db, name, async (tx, from) => {
    const next = tx.orm.select().from(outbox).where(gt(outbox.sequence, from)).orderBy(outbox.sequence).limit(batch);
    const changes = (await next) as Change[];
    if (changes.length > 0) await follow(ctx, tx, changes);
    return changes.at(-1)?.sequence ?? from;
  });
  return moreToNumber || followed === batch;
}

/** Drops the rows that every follower has passed. */
async function prune(db: Db, followers: readonly Follower[]): Promise<boolean> {
  const moreToNumber = await sequence(db);
  const names = arrayOf([SEQUENCER, ...followers.map(({ name }) => name)], "text");
  const passed = sql`(select min(coalesce(sequence, 0)) from unnest(${names}) name left join outbox_cursors using (name))`;
  const dropped = await db.rows(sql`delete from outbox
    where id = any(array(select id from outbox where sequence <= ${passed} limit ${SEQUENCER_BATCH})) returning 1`);
  return moreToNumber || dropped.length === SEQUENCER_BATCH;
}

export function outboxJobs(followers: readonly Follower[]): Job[] {
  return [
    ...followers.map(
      (follower): Job => ({ name: follower.name, everyMs: 500, run: (ctx) => advanceFollower(ctx, follower) }),
    ),
    { name: "prune-outbox", everyMs: 30_000, run: (ctx) => prune(ctx.db, followers) },
  ];
}
