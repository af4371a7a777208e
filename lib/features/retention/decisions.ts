import type { erasures, holds, sweeps } from "@/db/schema/governance";
import { type Digest, digestOf } from "@/lib/core/crypto";
import type { AuditEvent } from "@/lib/core/events/recorded";
import { type RunScope, scopeName } from "@/lib/core/governance/scope";
import { canonicalJson } from "@/lib/core/json/canonical";
import type { RetentionPolicy } from "@/lib/core/retention";
import { sha256 } from "@/lib/server/crypto";

// What the audit chain says of each decision that can end content or prolong it.
// Writing a decision and verifying its row both go through these, so the two cannot drift apart.

export type Decision = Required<Pick<AuditEvent, "action" | "details">> & Pick<AuditEvent, "target">;

type Hold = typeof holds.$inferSelect;

export const DECISION_ACTIONS = new Set([
  "retention.set",
  "retention.swept",
  "hold.placed",
  "hold.covered",
  "hold.released",
  "erasure.requested",
  "erasure.notes",
]);

export const policySet = (policy: RetentionPolicy): Decision => ({
  action: "retention.set",
  details: { version: policy.version, digest: digestOf(canonicalJson(policy), sha256) },
});

export function swept(sweep: Omit<typeof sweeps.$inferSelect, "project" | "position">): Decision {
  const { asOf, policyVersion, pieces, bytes, removedRuns } = sweep;
  return { action: "retention.swept", details: { asOf: asOf.toJSON(), policyVersion, pieces, bytes, removedRuns } };
}

export function holdPlaced(
  hold: Pick<Hold, "id" | "kind" | "value" | "reason" | "reviewDate" | "placedAt" | "placedBy">,
): Decision {
  const { id, reason, reviewDate, placedAt, placedBy } = hold;
  const details = { scope: scopeName(hold), reason, reviewDate, at: placedAt.toJSON(), by: placedBy };
  return { action: "hold.placed", target: id, details };
}

export const holdCovered = (hold: string, since: Date, scopes: readonly RunScope[]): Decision => ({
  action: "hold.covered",
  target: hold,
  details: { at: since.toJSON(), scopes: scopes.map(scopeName).sort() },
});

export const holdReleased = (hold: Pick<Hold, "id" | "releasedAt" | "releasedBy" | "releaseReason">): Decision => ({
  action: "hold.released",
  target: hold.id,
  details: { reason: hold.releaseReason, at: hold.releasedAt?.toJSON() ?? null, by: hold.releasedBy },
});

export function erasureRequested(
  erasure: Omit<typeof erasures.$inferSelect, "project" | "position" | "status" | "copies" | "certificate">,
): Decision {
  const { id, records, reason, requestedAt, requestedBy } = erasure;
  const details = { scope: scopeName(erasure), records, reason, at: requestedAt.toJSON(), by: requestedBy };
  return { action: "erasure.requested", target: id, details };
}

/** Stands for the erasure where notes went because their runs expired. */
export const BY_RETENTION = "retention";

export const notesErased = (erasure: string, digests: readonly Digest[]): Decision => ({
  action: "erasure.notes",
  target: erasure,
  details: { digests: digests.toSorted() },
});
