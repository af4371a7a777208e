import type { Db } from "@/db/database";
import { writeTogether } from "@/db/write-together";
import { takeContent } from "@/lib/core/events/prepare";
import type { AuditEvent } from "@/lib/core/events/recorded";
import { advance, chainRef, nextRecord } from "@/lib/core/ledger/record";
import { contentWrites } from "@/lib/features/content/content-writes";
import { preparerFor } from "@/lib/features/content/preparer";
import { chainWrites } from "@/lib/features/ledger/chain-writes";
import { type Chain, lockChains } from "@/lib/features/ledger/chains";
import { type Actor, senderOf } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";

export interface AuditEntry extends Pick<AuditEvent, "action" | "target" | "details"> {
  /** A person's own words. They are stored as content, never in the record. */
  note?: string;
}

export const auditRef = (project: string): string => chainRef(project, null, sha256);

/** Adds to the audit chain of the actor's project, in the transaction of the change. Call it after locking any run. */
export async function recordAudit(
  ctx: Context,
  tx: Db,
  actor: Pick<Actor, "kind" | "id" | "project">,
  ...entries: AuditEntry[]
): Promise<void> {
  const { project } = actor;
  const ref = auditRef(project);
  let chain = (await lockChains(tx, [{ project, ref }])).get(ref) as Chain;

  const preparer = preparerFor(ctx, project);
  const added = entries.map((entry) => {
    const note = entry.note === undefined ? undefined : takeContent({ text: entry.note }, preparer);
    const event: AuditEvent = { ...entry, type: "audit", id: String(chain.records + 1), note };
    const record = nextRecord(chain, { receivedAt: ctx.now().toISOString(), sender: senderOf(actor), event }, sha256);
    const contents = note ? [{ ref: note, use: { contentClass: "audit" as const, tool: null, earlierTools: [] } }] : [];
    chain = advance(chain, record);
    return { chain: chain.id, record, entry: null, contents, bodies: preparer.bodies };
  });
  await writeTogether(tx, [...chainWrites([{ chain, added }]), ...contentWrites(added)]);
}
