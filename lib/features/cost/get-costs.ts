import { type SQL, sql } from "drizzle-orm";
import { arrayOf, type Db } from "@/db/database";
import type { CostReport, CostRow, CostSums } from "@/lib/core/cost/views";
import { LIMITS } from "@/lib/core/limits";
import { cursorParts, pageOf } from "@/lib/core/paging";
import type { Page } from "@/lib/core/run/views";
import { validate } from "@/lib/core/validate";
import { catchUpUsage } from "@/lib/features/usage/catch-up";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { type CostQuery, costQuery, lineMatches, runMatches } from "./cost-query";
import { rankCosts } from "./rank-costs";
import { sumCosts } from "./sum-costs";

const NOTHING: CostSums = { amounts: {}, reportedCalls: 0, listedCalls: 0, unpricedCalls: 0, freeCalls: 0 };
const SUMS = sql`amounts, "reportedCalls", "listedCalls", "unpricedCalls", "freeCalls"`;

function namesOf({ by }: CostQuery): SQL {
  if (by !== "run") return sql`to_json(key) as key`;
  return sql`(select ref from chains where id = key) as key, (select state ->> 'runId' from runs where chain = key) as "runId"`;
}

/** The sums of these tasks or runs, in the same order. */
function rowsOf(db: Db, query: CostQuery, picked: (string | number)[]): Promise<CostRow[]> {
  const { by } = query;
  const keys = arrayOf(picked, by === "task" ? "text" : "bigint");
  const among = sql`${sql.raw(by === "task" ? "task" : "usage_runs.chain")} = any(${keys})`;
  return db.rows<CostRow>(sql`select ${namesOf(query)}, ${SUMS}
    from (${sumCosts(query, by, among)}) sums order by array_position(${keys}, sums.key)`);
}

async function costliest(db: Db, query: CostQuery): Promise<Page<CostRow> & Pick<CostReport, "partial">> {
  const { by, limit } = query;
  const [offset = 0] = cursorParts(query.cursor);
  if (by === "task" || by === "run") {
    const { keys, partial } = await rankCosts(db, query, offset);
    const { items, nextCursor } = pageOf(keys, limit, () => [offset + limit]);
    return { items: await rowsOf(db, query, items), nextCursor, partial };
  }
  const order = by === "day" ? sql`sums.key` : sql`rank desc nulls last, "unpricedCalls" desc, sums.key`;
  const rows = await db.rows<CostRow>(sql`select ${namesOf(query)}, ${SUMS} from (
    select * from (${sumCosts(query, by)}) sums order by ${order} limit ${limit + 1} offset ${offset}) sums order by ${order}`);
  return pageOf(rows, limit, () => [offset + limit]);
}

/** Picks a page of tasks or runs first and sums only those, so the size of the store is no cost. */
async function newest(db: Db, query: CostQuery): Promise<Page<CostRow>> {
  const { by, limit } = query;
  const [before = Number.MAX_SAFE_INTEGER] = cursorParts(query.cursor);
  const matches = (run: string): SQL => sql`${runMatches(query)}
    and exists (select from run_costs where chain = ${sql.raw(run)}.chain and ${lineMatches(query)} offset 0)`;
  const isFirstOfTask = sql`not exists (
    select from usage_runs earlier where task = run.task and chain < run.chain and ${matches("earlier")} offset 0)`;
  const found = await db.rows<{ chain: number; task: string }>(sql`
    select chain, task from usage_runs run where chain < ${before} and ${matches("run")}
      and ${by === "task" ? isFirstOfTask : sql`true`} order by chain desc limit ${limit + 1}`);
  const { items, nextCursor } = pageOf(found, limit, ({ chain }) => [chain]);
  const picked = items.map(({ chain, task }) => (by === "task" ? task : chain));
  return { items: await rowsOf(db, query, picked), nextCursor };
}

async function reportOf(db: Db, query: CostQuery, waiting: number): Promise<CostReport> {
  const [all] = await db.rows<CostSums & Pick<CostReport, "currency">>(
    sql`select currency, ${SUMS} from (${sumCosts(query, "all")}) sums`,
  );
  const { currency: busiest, ...total } = all ?? { currency: null, ...NOTHING };
  const currency = query.currency && Object.hasOwn(total.amounts, query.currency) ? query.currency : busiest;
  const isByAge = query.order === "newest" && (query.by === "task" || query.by === "run");
  const page = await (isByAge ? newest : costliest)(db, { ...query, currency: currency ?? undefined });
  return { ...page, total, currency, waiting };
}

/** Reads in one view of the store, so that rows add up to their total beside ingest too. */
async function inOneView<Result>(
  ctx: Context,
  actor: Actor,
  input: unknown,
  read: (db: Db, query: CostQuery, waiting: number) => Promise<Result>,
): Promise<Result> {
  authorise(actor, "runs.read");
  const query = { ...validate(costQuery, input), project: actor.project };
  const waiting = await catchUpUsage(ctx, actor);
  return ctx.db.transaction(async (tx) => {
    await tx.rows(sql`set transaction isolation level repeatable read`);
    return read(tx, query, waiting);
  });
}

/** What the project's calls cost, in groups and in all. */
export const getCosts = (ctx: Context, actor: Actor, input: unknown): Promise<CostReport> =>
  inOneView(ctx, actor, input, reportOf);

/** The same, and beside it the same calls by day. */
export const getCostsWithDays = (ctx: Context, actor: Actor, input: unknown): Promise<[CostReport, CostReport]> =>
  inOneView(ctx, actor, input, async (db, query, waiting) => {
    const report = await reportOf(db, query, waiting);
    const days = await costliest(db, { ...query, by: "day", limit: LIMITS.pageSize, cursor: undefined });
    return [report, { ...report, ...days }];
  });
