import { z } from "zod";
import { readBytes } from "@/lib/api/read-body";
import type { Route } from "@/lib/api/route";
import { priceChange, priceKey } from "@/lib/core/cost/prices";
import { costQuery } from "@/lib/features/cost/cost-query";
import { getCosts } from "@/lib/features/cost/get-costs";
import { changePrices } from "@/lib/features/prices/change-prices";
import { listPrices } from "@/lib/features/prices/list-prices";
import { loadPriceFile } from "@/lib/features/prices/load-price-file";
import { page } from "./answers";

const sums = z.looseObject({
  amounts: z.record(z.string(), z.string()).describe("Exact decimals, by currency"),
  reportedCalls: z.int(),
  listedCalls: z.int(),
  unpricedCalls: z.int(),
  freeCalls: z.int(),
});

const report = z.object({ added: z.int(), corrected: z.int(), unchanged: z.int(), removed: z.int() });

export const costRoutes: Route[] = [
  {
    method: "GET",
    path: "/costs",
    summary: "Sum what calls cost, by tool, agent, termination reason, task, run or day",
    permission: "runs.read",
    query: costQuery,
    answer: page(sums.extend({ key: z.string() })).and(
      z.object({ total: sums, waiting: z.int(), partial: z.literal(true).optional() }),
    ),
    handle: ({ ctx, actor, query }) => getCosts(ctx, actor, query),
  },
  {
    method: "GET",
    path: "/prices",
    summary: "Get the whole price table",
    permission: "runs.read",
    answer: page(priceKey.extend({ currency: z.string(), perCall: z.string(), perByte: z.string() })),
    handle: async ({ ctx, actor }) => ({ items: await listPrices(ctx, actor), nextCursor: null }),
  },
  {
    method: "POST",
    path: "/prices",
    summary: "Add, correct or remove prices",
    permission: "prices.manage",
    body: priceChange,
    answer: report,
    handle: ({ ctx, actor, body }) => changePrices(ctx, actor, body),
  },
  {
    method: "POST",
    path: "/prices/file",
    summary: "Add or correct the prices in a CSV file",
    permission: "prices.manage",
    body: ["text/csv"],
    answer: report,
    handle: ({ ctx, actor, request, chunks }) => loadPriceFile(ctx, actor, () => readBytes(request, chunks())),
  },
];
