import type { Digest } from "@/lib/core/crypto";

/** Why bytes were not kept when their record was made. */
export type Withheld = "digest_only" | "too_large" | "policy" | "erased" | "not_recorded";

/** Stands where an event must have content and its source has none. It is the digest of no known bytes. */
export const NO_DIGEST: Digest = `sha256:${"0".repeat(64)}`;

/** What a record holds in place of content. */
export interface ContentRef {
  digest: Digest;
  size: number;
  /** `json`, `text` or a media type. A bare digest has none. */
  type?: string;
  withheld?: Withheld;
}

/** A person or data subject: a keyed hash to match on, and the clear form as erasable content. */
export interface Identity {
  hash: string;
  clear: ContentRef;
}

export type ContentState =
  /** Under a legal hold it has no `until`. */
  | { state: "available"; until: string | null; held?: true }
  | { state: "never_stored"; why: Withheld }
  | { state: "expired"; at: string; policyVersion: number }
  /** `by` is the name of a member or a key, and `erasure` the id of the request. */
  | { state: "erased"; at: string; by: string; erasure: string }
  | { state: "missing" };

/** A reference with how it stands now. */
export type ContentView = ContentRef & ContentState;
