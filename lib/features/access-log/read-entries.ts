import { and, between, desc, eq } from "drizzle-orm";
import { records } from "@/db/schema/ledger";
import type { AccessEntry } from "@/lib/core/access-log";
import { decodeText } from "@/lib/core/content/encode";
import { isDigest } from "@/lib/core/crypto";
import type { RecordOf } from "@/lib/core/ledger/record";
import { RUN_SCORED } from "@/lib/core/scores/score";
import { senderNames } from "@/lib/features/access/sender-names";
import { liveReferences } from "@/lib/features/content/live-bytes";
import type { Reference } from "@/lib/features/content/references";
import type { Chain } from "@/lib/features/ledger/chains";
import { readRecords } from "@/lib/features/ledger/read-records";
import { runIds } from "@/lib/features/runs/run-ids";
import type { Context } from "@/lib/server/context";

type AuditRecord = RecordOf<"audit">;

/** A read names the reason under which it was made by that reason's digest. A score's comment is read on its run. */
function reasonOf(chain: Chain, record: AuditRecord): Reference | undefined {
  const digest = String(record.event.note?.digest ?? record.event.details?.underReason);
  if (!isDigest(digest) || record.event.action === RUN_SCORED) return undefined;
  return { holder: { chain, state: null }, record, ref: { digest, size: 0 }, contentClass: "audit", field: "note" };
}

/** A hold or an erasure names its run in its scope. */
function refOf({ event }: AuditRecord): string | undefined {
  return [event.target, event.details?.scope]
    .map((text) => /^(?:run:)?([0-9a-f]{32})$/.exec(String(text))?.[1])
    .find(Boolean);
}

/** A stretch of an audit chain, newest first, with names in place of ids. */
export async function entriesBetween(ctx: Context, chain: Chain, first: number, last: number): Promise<AccessEntry[]> {
  const stretch = and(eq(records.chain, chain.id), between(records.position, first, last));
  const found = (await readRecords(ctx.db, stretch, { orderBy: [desc(records.position)] })) as AuditRecord[];
  const names = await senderNames(
    ctx.db,
    found.flatMap(({ sender, event }) => [sender, `user:${event.target}`]),
  );
  const ids = await runIds(
    ctx.db,
    chain.project,
    found.flatMap((record) => refOf(record) ?? []),
  );
  const given = found.map((record) => reasonOf(chain, record));
  const reasons = await liveReferences(
    ctx,
    ctx.db,
    given.filter((one) => one !== undefined),
  );

  return found.map((record, index) => {
    const { position, receivedAt: at, sender, event } = record;
    const { underReason: _cited, ...details } = event.details ?? {};
    if (event.action === RUN_SCORED && event.note) details.comment = event.note.digest;
    const [ref, cited] = [refOf(record), given[index]];
    const reason = cited && reasons.get(cited.ref);
    return {
      position,
      at,
      sender,
      who: names.get(sender) ?? sender,
      action: event.action,
      target: event.target ?? null,
      run: ref ? { ref, runId: ids.get(ref) ?? null } : null,
      targetName: names.get(`user:${event.target}`) ?? names.get(`key:${event.target}`) ?? null,
      details,
      reason: reason ? decodeText(reason.bytes) : null,
      reasonErased: cited !== undefined && !reason,
    };
  });
}
