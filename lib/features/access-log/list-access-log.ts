import { setImmediate as yieldToRequests } from "node:timers/promises";
import { and, between, desc, eq } from "drizzle-orm";
import { z } from "zod";
import { records } from "@/db/schema/ledger";
import { ACCESS_KINDS, type AccessEntry, type AccessPage, kindOfAction } from "@/lib/core/access-log";
import { decodeText } from "@/lib/core/content/encode";
import { type Digest, isDigest } from "@/lib/core/crypto";
import { moment, name } from "@/lib/core/events/fields";
import type { RecordOf } from "@/lib/core/ledger/record";
import { cursorParts, pageOf, paging } from "@/lib/core/paging";
import { validate } from "@/lib/core/validate";
import { senderNames } from "@/lib/features/access/sender-names";
import { auditRef } from "@/lib/features/audit/record-audit";
import { liveBytes } from "@/lib/features/content/live-bytes";
import { type Chain, findChain } from "@/lib/features/ledger/chains";
import { readRecords } from "@/lib/features/ledger/read-records";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";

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

/** A read names the reason under which it was made by that reason's digest. */
function reasonDigest({ event }: RecordOf<"audit">): Digest | undefined {
  const cited = event.details?.underReason;
  return event.note?.digest ?? (typeof cited === "string" && isDigest(cited) ? cited : undefined);
}

async function entriesBefore(ctx: Context, chain: Chain, position: number): Promise<AccessEntry[]> {
  const stretch = and(eq(records.chain, chain.id), between(records.position, position - BATCH, position - 1));
  const found = (await readRecords(ctx.db, stretch, { orderBy: [desc(records.position)] })) as RecordOf<"audit">[];
  const names = await senderNames(
    ctx.db,
    found.map(({ sender }) => sender),
  );
  const reasons = await liveBytes(
    ctx,
    ctx.db,
    { chain, state: null },
    found.flatMap((record) => reasonDigest(record) ?? []),
  );
  return found.map((record) => {
    const { position, receivedAt: at, sender, event } = record;
    const reason = reasons.get(reasonDigest(record) as Digest);
    const { underReason: _cited, ...details } = event.details ?? {};
    const who = names.get(sender) ?? sender;
    return {
      position,
      at,
      sender,
      who,
      action: event.action,
      target: event.target ?? null,
      details,
      reason: reason ? decodeText(reason) : null,
    };
  });
}

function matches(entry: AccessEntry, { q, kind, from, to }: z.output<typeof accessQuery>): boolean {
  const { who, sender, action, target, details, reason } = entry;
  const atMs = Date.parse(entry.at);
  if (kind && kindOfAction(action) !== kind) return false;
  if ((from && atMs < new Date(from).getTime()) || (to && atMs >= new Date(to).getTime())) return false;
  return (
    !q ||
    [who, sender, action, target, reason, ...Object.values(details ?? {})]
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
    const entries = await entriesBefore(ctx, chain, before);
    found.push(...entries.filter((entry) => matches(entry, query)));
    before = entries.some(({ at }) => Date.parse(at) < earliestMs) ? 0 : before - BATCH;
    await yieldToRequests();
  }
  return { ...pageOf(found, query.limit, ({ position }) => [position]), complete: true };
}
