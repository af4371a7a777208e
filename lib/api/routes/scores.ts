import { z } from "zod";
import type { Route } from "@/lib/api/route";
import { scoreRequest } from "@/lib/core/scores/score";
import { feedQuery, readFeed } from "@/lib/features/feed/read-feed";
import { listScores } from "@/lib/features/scores/list-scores";
import { postScore } from "@/lib/features/scores/post-score";
import { page } from "./answers";

const score = z.looseObject({
  name: z.string(),
  value: z.number(),
  grader: z.string(),
  version: z.string().nullable(),
  steps: z.array(z.int()),
});

const cursor = z.string().describe("Save it, and give it to get what was sealed since");

export const scoreRoutes: Route[] = [
  {
    method: "GET",
    path: "/feed",
    summary: "List sealed runs for a grader, from where it left off",
    permission: "runs.read",
    query: feedQuery,
    answer: page(z.looseObject({ ref: z.string(), runId: z.string(), cursor })).and(z.object({ cursor })),
    handle: ({ ctx, actor, query }) => readFeed(ctx, actor, query),
  },
  {
    method: "POST",
    path: "/runs/:ref/scores",
    summary: "Score a run. Posting the same score again adds nothing",
    permission: "runs.grade",
    body: scoreRequest,
    answer: score.extend({ created: z.boolean() }),
    handle: ({ ctx, actor, param, body }) => postScore(ctx, actor, param("ref"), body),
  },
  {
    method: "GET",
    path: "/runs/:ref/scores",
    summary: "List all of a run's scores, the latest first",
    permission: "runs.read",
    answer: page(score.extend({ kind: z.enum(["grader", "person", "import"]), current: z.boolean() })),
    handle: async ({ ctx, actor, param }) => ({ items: await listScores(ctx, actor, param("ref")), nextCursor: null }),
  },
];
