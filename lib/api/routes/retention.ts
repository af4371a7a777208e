import { z } from "zod";
import type { Route } from "@/lib/api/route";
import { policyRequest, rulesRequest } from "@/lib/core/governance/requests";
import { expiringCheckpoints } from "@/lib/features/retention/expiring-checkpoints";
import { listPolicies } from "@/lib/features/retention/get-policy";
import { previewPolicy } from "@/lib/features/retention/preview-policy";
import { setPolicy } from "@/lib/features/retention/set-policy";
import { getInventory, inventoryQuery } from "@/lib/features/retention/take-stock";
import { listSweeps, sweepNow, sweepRequest } from "@/lib/features/sweep/sweep";
import { page } from "./answers";

const policy = z.looseObject({
  version: z.int(),
  recordDays: z.int(),
  provisional: z.boolean(),
  reviewDate: z.string(),
});
const amount = z.looseObject({ pieces: z.int(), bytes: z.int() });
const counted = z.looseObject({ complete: z.boolean(), countedRuns: z.int(), allRuns: z.int() });
const swept = amount.extend({ removedRuns: z.int() });

export const retentionRoutes: Route[] = [
  {
    method: "GET",
    path: "/retention/policies",
    summary: "List the versions of the retention policy, newest first, each with what it changed",
    permission: "runs.read",
    answer: page(policy),
    handle: async ({ ctx, actor }) => ({ items: await listPolicies(ctx, actor), nextCursor: null }),
  },
  {
    method: "POST",
    path: "/retention/policies",
    summary: 'Add a version of the retention policy. One that shortens a window needs the confirmation "shorten"',
    permission: "retention.manage",
    body: policyRequest,
    answer: policy,
    handle: ({ ctx, actor, body }) => setPolicy(ctx, actor, body),
  },
  {
    method: "POST",
    path: "/retention/preview",
    summary: "Say what would expire under other windows, and when",
    permission: "retention.manage",
    body: rulesRequest,
    answer: counted.extend({ shortens: z.boolean(), atOnce: amount, runsRemoved: z.int(), held: amount }),
    handle: ({ ctx, actor, body }) => previewPolicy(ctx, actor, body),
  },
  {
    method: "GET",
    path: "/retention/inventory",
    summary: "Count the content that is stored, by class, by age and by the time that it has left",
    permission: "runs.read",
    query: inventoryQuery,
    answer: counted.extend({ live: amount, held: amount, unswept: amount }),
    handle: ({ ctx, actor, query }) => getInventory(ctx, actor, query),
  },
  {
    method: "GET",
    path: "/retention/expiring-checkpoints",
    summary: "List open runs whose latest checkpoint is about to expire",
    permission: "runs.read",
    answer: page(z.object({ ref: z.string(), runId: z.string(), expiresAt: z.string() })),
    handle: async ({ ctx, actor }) => ({ items: await expiringCheckpoints(ctx, actor), nextCursor: null }),
  },
  {
    method: "GET",
    path: "/sweeps",
    summary: "List what the sweep removed, by day",
    permission: "runs.read",
    answer: page(swept.extend({ day: z.string(), policyVersion: z.int() })),
    handle: async ({ ctx, actor }) => ({ items: await listSweeps(ctx, actor), nextCursor: null }),
  },
  {
    method: "POST",
    path: "/sweeps",
    summary: "Remove what has expired now, or with dryRun count it. Call again while there is a nextCursor",
    permission: "data.govern",
    body: sweepRequest,
    answer: swept.extend({ nextCursor: z.string().nullable() }),
    handle: ({ ctx, actor, body }) => sweepNow(ctx, actor, body),
  },
];
