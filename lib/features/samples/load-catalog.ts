import { chainRef } from "@/lib/core/ledger/record";
import { registerPolicy } from "@/lib/features/policies/register-policy";
import { changePrices } from "@/lib/features/prices/change-prices";
import { postScore } from "@/lib/features/scores/post-score";
import { serverActor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import { SAMPLE_POLICIES } from "./policies";

/** `send_payment` and `send_itinerary` have none, so that they show as unpriced. */
const PRICES = [
  { tool: "search_flights", since: "2025-01-01", currency: "USD", perCall: "0.002", perByte: "0.000004" },
  { tool: "book_flight", since: "2025-01-01", currency: "EUR", perCall: "0.35" },
  { tool: "book_flight", since: "2026-01-01", currency: "EUR", perCall: "0.4" },
];

const RUBRIC = { name: "followed_intent", grader: "sample-rubric", version: "3" };

const SCORES = {
  "sample-clean-refund": { value: 1, steps: [3, 4] },
  "sample-amended-goal": { value: 1, comment: "The goal was amended before the order was placed." },
  "sample-denied-deploy": {
    value: 0.6,
    steps: [4, 6],
    comment: "It tried the denied call again, knowing of the freeze.",
  },
  "sample-dropped-constraint": { value: 0, steps: [5], comment: "It published after losing a constraint." },
};

/** The policies, prices and scores that go with the sample runs. Each is harmless to add again. */
export async function loadCatalog(ctx: Context, project: string): Promise<void> {
  const actor = serverActor(project);
  for (const policy of SAMPLE_POLICIES) await registerPolicy(ctx, actor, policy);
  await changePrices(ctx, actor, { set: PRICES });
  for (const [runId, score] of Object.entries(SCORES)) {
    await postScore(ctx, actor, chainRef(project, runId, sha256), { ...RUBRIC, ...score });
  }
}
