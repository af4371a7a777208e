import { and, desc, eq, gt, gte, lt, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { chains } from "@/db/schema/ledger";
import { runs } from "@/db/schema/runs";
import { moment, name } from "@/lib/core/events/fields";
import { chainRef } from "@/lib/core/ledger/record";
import { cursorParts, pageOf, paging } from "@/lib/core/paging";
import type { FacetKind } from "@/lib/core/run/facets";
import { INTEGRITIES, OUTCOMES, type Outcome, SILENCE_MS, storedAs, TURNED_DOWN } from "@/lib/core/run/outcome";
import type { Page, RunSummary } from "@/lib/core/run/views";
import { validate } from "@/lib/core/validate";
import { hasScore, scoreFilters } from "@/lib/features/scores/score-filter";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import { fromReplica } from "@/lib/server/replica";
import { selectRuns } from "./find-run";
import { goalPreviews } from "./goal-previews";
import { summaryOf } from "./summary";

export const openFilter = z.stringbool().optional().describe("Only runs that a halt would stop");

/** A run that has gone silent may still take a step. One that is halted already is left out. */
export const IS_OPEN = sql`${runs.outcome} in ('running', 'waiting')`;

export const runQuery = z.object({
  runId: name.optional(),
  task: name.optional(),
  agent: name.optional(),
  tool: name.optional(),
  rule: name.optional(),
  version: name.optional().describe("A policy version"),
  outcome: z.enum(OUTCOMES).optional(),
  integrity: z.enum(INTEGRITIES).optional(),
  has: z.enum(["denials", "errors", "gaps"]).optional(),
  open: openFilter,
  ...scoreFilters,
  from: moment.optional().describe("First received at or after this. A date means midnight UTC"),
  to: moment.optional().describe("First received before this"),
  ...paging,
});

export type RunQuery = z.output<typeof runQuery>;

const FILTERED_FACETS = ["task", "agent", "tool", "rule", "version"] as const satisfies FacetKind[];

const HAS = {
  denials: gt(runs.denials, 0),
  errors: gt(runs.errors, 0),
  gaps: sql`${runs.hasGaps}`,
};

const silentSince = (now: Date): Date => new Date(now.getTime() - SILENCE_MS);

/** A run's outcome by the clock, as `outcomeAt` gives it. */
export const outcomeColumn = (now: Date): SQL<Outcome> =>
  sql`case when ${runs.outcome} = 'running' and ${lt(runs.lastHeardAt, silentSince(now))}
    then 'stopped_reporting'
    when ${runs.outcome} = 'waiting'
    then coalesce(${JSON.stringify(TURNED_DOWN)}::text::jsonb ->> (${runs.state} -> 'control' ->> 'block'), 'waiting')
    else ${runs.outcome} end`;

function hasOutcome(outcome: Outcome, now: Date): SQL | undefined {
  const recorded = eq(runs.outcome, storedAs(outcome));
  return and(recorded, eq(outcomeColumn(now), outcome));
}

export const chainsWithFacet = (project: string, kind: FacetKind, value: string): SQL =>
  sql`select chain from run_facets where project = ${project} and kind = ${kind} and value = ${value}`;

export const hasFacet = (project: string, kind: FacetKind, value: string): SQL =>
  sql`${runs.chain} in (${chainsWithFacet(project, kind, value)})`;

export function runFilter(project: string, query: Omit<RunQuery, "limit" | "cursor">, now: Date): SQL | undefined {
  const { runId, outcome, integrity, has, from, to } = query;
  return and(
    eq(runs.project, project),
    ...FILTERED_FACETS.map((kind) => (query[kind] ? hasFacet(project, kind, query[kind]) : undefined)),
    runId ? eq(chains.ref, chainRef(project, runId, sha256)) : undefined,
    outcome && hasOutcome(outcome, now),
    integrity && eq(runs.integrity, integrity),
    has && HAS[has],
    hasScore(project, query),
    query.open ? IS_OPEN : undefined,
    from ? gte(runs.startedAt, new Date(from)) : undefined,
    to ? lt(runs.startedAt, new Date(to)) : undefined,
  );
}

/** The project's runs, newest first. */
export async function listRuns(ctx: Context, actor: Actor, input: unknown): Promise<Page<RunSummary>> {
  authorise(actor, "runs.read");
  const query = validate(runQuery, input);
  const now = ctx.now();
  const [startedMs, chain = 0] = cursorParts(query.cursor);
  const afterCursor =
    startedMs === undefined
      ? undefined
      : sql`(${runs.startedAt}, ${runs.chain}) < (to_timestamp(0) + ${`${startedMs} ms`}::text::interval, ${chain}::bigint)`;

  const found = await fromReplica(ctx, (db) =>
    selectRuns(db, and(runFilter(actor.project, query, now), afterCursor), {
      orderBy: [desc(runs.startedAt), desc(runs.chain)],
      limit: query.limit + 1,
    }),
  );
  const { items, nextCursor } = pageOf(found, query.limit, ({ row }) => [row.startedAt.getTime(), row.chain]);
  const goals = await goalPreviews(ctx, actor, items);
  return { items: items.map((run) => ({ ...summaryOf(run, now), goalPreview: goals.get(run.chain.id) })), nextCursor };
}
