import { z } from "zod";
import type { Route } from "@/lib/api/route";
import { OUTCOMES } from "@/lib/core/run/outcome";
import { findingSpread } from "@/lib/features/pivots/finding-spread";
import { listPivot, pivotQuery } from "@/lib/features/pivots/list-pivot";
import { indexBacklog } from "@/lib/features/search/index-queue";
import { search, searchQuery } from "@/lib/features/search/search";
import { page } from "./answers";

const hit = z.looseObject({
  ref: z.string(),
  step: z.int().nullable(),
  runId: z.string(),
  outcome: z.enum(OUTCOMES),
  firstSeen: z.string(),
  lastSeen: z.string(),
});

const totals = z.looseObject({
  runs: z.int(),
  firstSeen: z.string().nullable(),
  lastSeen: z.string().nullable(),
  partial: z.literal(true).optional(),
});

const READ = { method: "GET", permission: "runs.read" } as const;

export const searchRoutes: Route[] = [
  {
    ...READ,
    path: "/search",
    summary: "Find runs by id or digest and, for a caller who may read content, by any text that they still hold",
    query: searchQuery,
    answer: page(
      hit.extend({ match: z.enum(["id", "digest", "content"]), use: z.enum(["acted", "read", "unknown"]).optional() }),
    ).and(z.object({ complete: z.boolean(), contentSearched: z.boolean() })),
    handle: ({ ctx, actor, query }) => search(ctx, actor, query),
  },
  {
    ...READ,
    path: "/search/index",
    summary:
      "Count the runs that the search index has yet to reach. They make a search slower, and never less complete",
    answer: z.object({ waiting: z.int() }),
    handle: ({ ctx, actor }) => indexBacklog(ctx, actor),
  },
  {
    ...READ,
    path: "/pivots",
    summary: "List the runs that share a digest, tool, rule or policy version, with first and last seen",
    query: pivotQuery,
    answer: page(hit).and(totals),
    handle: ({ ctx, actor, query }) => listPivot(ctx, actor, query),
  },
  {
    ...READ,
    path: "/findings/:id/spread",
    summary: "Count the runs that got the same bytes as a steered run, and those that read or acted on the same value",
    answer: z.looseObject({
      bytes: totals,
      values: z.array(
        z.object({ value: z.string(), runs: z.int(), acted: z.int(), onlyRead: z.int(), complete: z.boolean() }),
      ),
    }),
    handle: ({ ctx, actor, param }) => findingSpread(ctx, actor, param("id")),
  },
];
