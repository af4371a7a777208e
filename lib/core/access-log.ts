import type { AuditEvent } from "./events/recorded";
import type { Page } from "./run/views";

export interface AccessEntry extends Pick<AuditEvent, "action" | "details"> {
  position: number;
  at: string;
  sender: string;
  who: string;
  target: string | null;
  /** The run that it is about. Its id is null once its records are gone. */
  run: { ref: string; runId: string | null } | null;
  /** The member or API key that it is about. */
  targetName: string | null;
  /** Null where none was given, or where it has been erased. */
  reason: string | null;
  reasonErased: boolean;
}

export interface AccessPage extends Page<AccessEntry> {
  /** False when the time ran out before the page was full. `nextCursor` goes on from there. */
  complete: boolean;
}

export const ACCESS_KINDS = ["reads", "exports", "changes", "refusals"] as const;

export type AccessKind = (typeof ACCESS_KINDS)[number];

export function kindOfAction(action: string): AccessKind {
  if (action.endsWith(".exported")) return "exports";
  if (action.endsWith(".refused")) return "refusals";
  return /\.(?:read|opened|searched)$/.test(action) ? "reads" : "changes";
}
