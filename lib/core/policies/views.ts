import type { Digest } from "@/lib/core/crypto";

/** The set of a step that names none. */
export const DEFAULT_SET = "default";

export const POLICY_LANGUAGES = ["cedar", "rego", "text"] as const;

export type PolicyLanguage = (typeof POLICY_LANGUAGES)[number];

/** Lines count from 1, and the last belongs to the span. */
export type LineSpan = [first: number, last: number];

export interface PolicyRule {
  id: string;
  /** Where the text states it. */
  spans: LineSpan[];
}

export interface RuleCounts {
  allowed: number;
  denied: number;
  /** A UTC day. */
  lastUsed: string | null;
}

export interface Registration {
  language: PolicyLanguage;
  digest: Digest;
  registeredAt: string | null;
  registeredBy: string | null;
}

export interface PolicyText extends Registration {
  set: string;
  version: string;
  text: string;
  rules: PolicyRule[];
  /** The stored text or rules are not those whose digests the audit chain holds. */
  altered: boolean;
}

export interface VersionUse extends RuleCounts {
  version: string;
  /** Null for a version that steps name and nobody registered. */
  registeredAt: string | null;
}

export interface RuleUse extends RuleCounts {
  rule: string;
  /** Whether the version has it. Null where the version is not registered. */
  declared: boolean | null;
}

export interface PolicySetUse extends RuleCounts {
  set: string;
  /** The version that was registered last. */
  latest: string | null;
  versions: number;
  unregisteredVersions: number;
  rules: number;
  /** Rules of the latest version that no kept run has used, at any version. */
  neverUsed: number;
}

export interface DiffLine {
  change: "added" | "removed" | "kept";
  text: string;
  before: number | null;
  after: number | null;
}

export interface PolicyDiff {
  rules: { added: string[]; removed: string[]; changed: string[] };
  /** Each stretch of changed lines, with a few kept ones around it. */
  hunks: DiffLine[][];
}
