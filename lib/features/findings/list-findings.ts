import { and, asc, count, desc, eq, gt, inArray, isNotNull, isNull, lt, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { findings } from "@/db/schema/findings";
import { name } from "@/lib/core/events/fields";
import {
  DECISIONS,
  FINDING_KINDS,
  type FindingKind,
  type FindingView,
  KINDS,
  SEVERITIES,
} from "@/lib/core/findings/finding";
import { cursorParts, pageOf, paging } from "@/lib/core/paging";
import type { Page } from "@/lib/core/run/views";
import { validate } from "@/lib/core/validate";
import { openRun } from "@/lib/features/runs/find-run";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { followIntegrity } from "./broken-runs";
import { catchUpFindings, scanOrSetAside } from "./scan-jobs";
import { type Backlog, backlogOf } from "./scan-queue";
import { selectFindings } from "./select-findings";

const CATCH_UP_MS = 2_000;

export const runFindingQuery = z.object({
  status: z
    .enum([...DECISIONS, "cleared", "active", "all"])
    .optional()
    .describe("`active` is open or acknowledged. By default, all that have not cleared"),
  kind: z.enum(FINDING_KINDS).optional(),
  severity: z.enum(SEVERITIES).optional(),
  assignee: name.optional().describe("A member's id, `me` or `nobody`"),
  ...paging,
});

export const findingQuery = runFindingQuery.extend({
  catchUp: z.enum(["true", "false"]).optional().describe("First spend up to two seconds on runs that are waiting"),
});

type Filters = Omit<z.output<typeof runFindingQuery>, "limit" | "cursor">;

export function hasStatus(status: Filters["status"]): SQL | undefined {
  if (status === "all") return undefined;
  if (status === "cleared") return isNotNull(findings.clearedAt);
  // Spelled out, so that the partial index applies.
  const active = sql`${findings.decision} in ('open', 'acknowledged')`;
  return and(isNull(findings.clearedAt), status === "active" ? active : status && eq(findings.decision, status));
}

export function findingFilter(actor: Actor, { status, kind, severity, assignee }: Filters): SQL | undefined {
  const ofSeverity = FINDING_KINDS.filter((other) => KINDS[other].severity === severity);
  const person = assignee === "me" ? actor.id : assignee;
  return and(
    hasStatus(status),
    kind && eq(findings.kind, kind),
    severity && inArray(findings.kind, ofSeverity),
    person === "nobody" ? isNull(findings.assignee) : person ? eq(findings.assignee, person) : undefined,
  );
}

async function pageOfFindings(
  ctx: Context,
  where: SQL | undefined,
  order: SQL,
  limit: number,
): Promise<Page<FindingView>> {
  const found = await selectFindings(ctx.db, where, { orderBy: [order], limit: limit + 1 });
  const { items, nextCursor } = pageOf(found, limit, ({ row }) => [row.number]);
  return { items: items.map(({ view }) => view), nextCursor };
}

/** The project's findings, newest first, with a count of the runs that the list does not yet speak for. */
export async function listFindings(ctx: Context, actor: Actor, input: unknown): Promise<Page<FindingView> & Backlog> {
  authorise(actor, "runs.read");
  const query = validate(findingQuery, input);
  if (query.catchUp === "true") await catchUpFindings(ctx, CATCH_UP_MS);
  // Counted first: a run that is read in between is then in the list, and at worst also in the count.
  const backlog = await backlogOf(ctx, actor.project);
  const [last] = cursorParts(query.cursor);
  const afterCursor = last === undefined ? undefined : lt(findings.number, last);
  const where = and(eq(findings.project, actor.project), findingFilter(actor, query), afterCursor);
  return { ...(await pageOfFindings(ctx, where, desc(findings.number), query.limit)), ...backlog };
}

/** A run's findings, oldest first, as of its latest record. `complete` is false if the run could not be read. */
export async function listRunFindings(
  ctx: Context,
  actor: Actor,
  ref: string,
  input: unknown,
): Promise<Page<FindingView> & { complete: boolean }> {
  const { chain } = await openRun(ctx.db, actor, ref, "runs.read");
  const query = validate(runFindingQuery, input);
  await followIntegrity(ctx, chain.id);
  const complete = await scanOrSetAside(ctx, chain.id);
  const [last = 0] = cursorParts(query.cursor);
  const where = and(eq(findings.chain, chain.id), findingFilter(actor, query), gt(findings.number, last));
  return { ...(await pageOfFindings(ctx, where, asc(findings.number), query.limit)), complete };
}

/** How many findings of each kind are open or acknowledged, the gravest kind first. */
export async function countActiveFindings(
  ctx: Context,
  actor: Actor,
): Promise<{ counts: { kind: FindingKind; count: number }[]; unread: number }> {
  authorise(actor, "runs.read");
  const { waiting, failed } = await backlogOf(ctx, actor.project);
  const counts = await ctx.db.orm
    .select({ kind: findings.kind, count: count() })
    .from(findings)
    .where(and(eq(findings.project, actor.project), hasStatus("active")))
    .groupBy(findings.kind);
  counts.sort((a, b) => FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind));
  return { counts, unread: waiting + failed };
}
