import { setImmediate as yieldToRequests } from "node:timers/promises";
import { z } from "zod";
import { ACCESS_KINDS, type AccessEntry, type AccessPage, kindOfAction } from "@/lib/core/access-log";
import { moment, name } from "@/lib/core/events/fields";
import { cursorParts, pageOf, paging } from "@/lib/core/paging";
import { validate } from "@/lib/core/validate";
import { auditRef } from "@/lib/features/audit/record-audit";
import { type Chain, findChain } from "@/lib/features/ledger/chains";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { entriesBetween } from "./read-entries";

const BATCH = 500;
const BUDGET_MS = 1_500;
const CLOCK_SKEW_MS = 10 * 60_000;

export const accessQuery = z.object({
  q: name.optional().describe("Text in who acted, the action, its target, its details or its reason"),
  kind: z.enum(ACCESS_KINDS).optional(),
  from: moment.optional(),
  to: moment.optional(),
  ...paging,
});

function matches(entry: AccessEntry, { q, kind, from, to }: z.output<typeof accessQuery>): boolean {
  const { who, sender, action, target, run, targetName, details, reason } = entry;
  const atMs = Date.parse(entry.at);
  if (kind && kindOfAction(action) !== kind) return false;
  if ((from && atMs < new Date(from).getTime()) || (to && atMs >= new Date(to).getTime())) return false;
  return (
    !q ||
    [who, sender, action, target, run?.runId, targetName, reason, ...Object.values(details ?? {})]
      .join("\n")
      .toLowerCase()
      .includes(q.toLowerCase())
  );
}

/** The project's audit chain, newest first: who read, exported or changed what, and why. */
export async function listAccessLog(ctx: Context, actor: Actor, input: unknown): Promise<AccessPage> {
  authorise(actor, "audit.read");
  const query = validate(accessQuery, input);
  const chain = (await findChain(ctx.db, auditRef(actor.project))) as Chain;
  const deadline = performance.now() + BUDGET_MS;
  // Entries are in order of time, give or take the servers' clocks, so nothing before this can be wanted.
  const earliestMs = query.from ? new Date(query.from).getTime() - CLOCK_SKEW_MS : 0;
  const found: AccessEntry[] = [];
  let before = Math.min(cursorParts(query.cursor)[0] ?? Number.POSITIVE_INFINITY, chain.records + 1);

  while (before > 1 && found.length <= query.limit) {
    if (performance.now() > deadline) return { items: found, nextCursor: String(before), complete: false };
    const entries = await entriesBetween(ctx, chain, before - BATCH, before - 1);
    found.push(...entries.filter((entry) => matches(entry, query)));
    before = entries.some(({ at }) => Date.parse(at) < earliestMs) ? 0 : before - BATCH;
    await yieldToRequests();
  }
  return { ...pageOf(found, query.limit, ({ position }) => [position]), complete: true };
}
