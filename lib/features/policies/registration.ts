import type { policyVersions } from "@/db/schema/policies";
import { digestOf } from "@/lib/core/crypto";
import { canonicalJson } from "@/lib/core/json/canonical";
import type { AuditRecord } from "@/lib/features/audit/read-entries";
import { sha256 } from "@/lib/server/crypto";

export const POLICY_REGISTERED = "policy.registered";

type Stored = Omit<typeof policyVersions.$inferSelect, "project" | "position">;

/** What the audit chain says of a version. Writing one and checking one both go through this. */
export const detailsOf = ({ policySet, version, language, text, rules }: Stored): Record<string, string> => ({
  set: policySet,
  version,
  language,
  digest: digestOf(text, sha256),
  rules: digestOf(canonicalJson(rules), sha256),
});

export const isAsRegistered = (stored: Stored, entry: AuditRecord | undefined): boolean =>
  entry?.event.action === POLICY_REGISTERED &&
  canonicalJson(entry.event.details ?? null) === canonicalJson(detailsOf(stored));
