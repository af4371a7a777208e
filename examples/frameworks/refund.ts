// The refund agent's tools and script, for each framework's example. Kill an example and start it again with the same
// RUN_ID: it goes on from its last turn, and no payment is made twice.
import { z } from "zod";
import type { Script } from "./models/script";

export { GOAL, getOrder, pay, runOptions } from "@/examples/refund-agent/shop";

export const order = z.object({ order: z.string() });
export const payment = order.extend({ cents: z.number() });

export const effects = { get_order: "read", charge: "once", refund: "once" } as const;

const PLAN = [
  { tool: "get_order", argsText: '{"order": "A-1042"}' },
  { tool: "charge", argsText: '{"order": "A-1042", "cents": 450}' },
  { tool: "refund", argsText: '{"order": "A-1042", "cents": 3900}' },
];

export const script: Script = (results) => {
  if (results.length > 0) console.log(`The model reads: ${results.at(-1)}`);
  const next = PLAN[results.length];
  return next ? [next] : "Order A-1042 is refunded, and its return label is paid for.";
};
