import { and, eq, not, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { runs } from "@/db/schema/runs";
import { type Digest, isDigest } from "@/lib/core/crypto";
import { storableText } from "@/lib/core/events/fields";
import { chainRef } from "@/lib/core/ledger/record";
import { LIMITS } from "@/lib/core/limits";
import { cursorParts, paging } from "@/lib/core/paging";
import type { SearchAnswer, SearchHit, TextSighting } from "@/lib/core/search/views";
import { validate } from "@/lib/core/validate";
import { hitsOf, newestAmong, wholeRun } from "@/lib/features/pivots/hits";
import { sightingsOf } from "@/lib/features/pivots/sightings";
import { holdersOf } from "@/lib/features/retention/scopes";
import { chainsWithFacet, IS_OPEN, openFilter } from "@/lib/features/runs/list-runs";
import { type Actor, authorise, can } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import { auditSearch } from "./audit-search";
import { SCAN_START, type ScanPoint, scanContent } from "./scan-content";

export const searchQuery = z.object({
  q: storableText
    .max(LIMITS.searchLength)
    .trim()
    .min(1, "Enter an id, a digest or some text")
    .describe("A run id, task id, ref or digest, or any text in live content, in any letter case"),
  open: openFilter,
  seconds: z.coerce.number().min(0).max(60).default(10).describe("After this long, answer with what has been found"),
  ...paging,
});

/** A cursor starts with its phase: runs that the query names come before those that only hold it as text. */
const NAMED = 0;
const CONTENT = 1;

function digestIn(query: string): Digest | undefined {
  const spelt = `sha256:${query.toLowerCase().replace(/^sha256:/, "")}`;
  return isDigest(spelt) ? spelt : undefined;
}

/** A union, since with `or` the planner would go through every run. */
function namedBy(project: string, query: string): SQL {
  const digest = digestIn(query);
  const refs = sql`select id from chains where ref in (${query.toLowerCase()}, ${chainRef(project, query, sha256)})`;
  const holders = digest ? sql`union all (${holdersOf(digest)})` : sql``;
  return sql`${runs.chain} in (${refs} union all ${chainsWithFacet(project, "task", query)} ${holders})`;
}

async function namedHits(ctx: Context, actor: Actor, query: string, chains: number[]): Promise<SearchHit[]> {
  const digest = digestIn(query);
  const sightings = digest && (await sightingsOf(ctx.db, { kind: "digest", value: digest }, chains));
  return hitsOf(ctx, actor, chains, (run) => {
    const sighting = sightings?.get(run.chain.id);
    return sighting ? { match: "digest" as const, ...sighting } : { match: "id" as const, ...wholeRun(run) };
  });
}

/** The runs that the query names, then those whose live content holds it. Each comes once, the newest first. */
export async function search(ctx: Context, actor: Actor, input: unknown): Promise<SearchAnswer> {
  authorise(actor, "runs.read");
  const { q, open, seconds, limit, cursor } = validate(searchQuery, input);
  const deadlineMs = performance.now() + seconds * 1_000;
  const { project } = actor;
  const [phase = NAMED, chain = SCAN_START[0], position = 1] = cursorParts(cursor);
  const inScope = and(eq(runs.project, project), open ? IS_OPEN : undefined);
  const named = namedBy(project, q);
  const contentSearched = can(actor, "content.read");

  const chains = phase === NAMED ? await newestAmong(ctx.db, and(inScope, named), chain, limit + 1) : [];
  const items = await namedHits(ctx, actor, q, chains.slice(0, limit));
  if (chains.length > limit)
    return { items, nextCursor: `${NAMED}.${chains[limit]}`, complete: false, contentSearched };
  if (!contentSearched) return { items, nextCursor: null, complete: false, contentSearched };

  const from: ScanPoint = phase === NAMED ? SCAN_START : [chain, position];
  const among = and(inScope, not(named)) as SQL;
  const { found, next } = await scanContent(ctx, {
    project,
    among,
    text: q,
    from,
    limit: limit - items.length,
    deadlineMs,
  });
  await auditSearch(ctx, actor, q, found.size);
  const hits = await hitsOf(ctx, actor, [...found.keys()], (run) => ({
    match: "content" as const,
    ...(found.get(run.chain.id) as TextSighting),
  }));
  return {
    items: [...items, ...hits],
    nextCursor: next && [CONTENT, ...next].join("."),
    complete: !next,
    contentSearched,
  };
}
