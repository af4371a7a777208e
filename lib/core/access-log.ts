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

/** Entries of one row, newest first. */
export type EntryGroup = [AccessEntry, ...AccessEntry[]];

/** Folds the reads that one person made of one run for one reason, as far as nothing but reads came between them. */
export function groupReads(entries: readonly AccessEntry[]): EntryGroup[] {
  const groups: EntryGroup[] = [];
  const open = new Map<string, EntryGroup>();
  for (const entry of entries) {
    const key = JSON.stringify([entry.sender, entry.target, entry.reason, entry.reasonErased]);
    const isRead = entry.action === "content.read";
    if (kindOfAction(entry.action) !== "reads") open.clear();
    const begun = isRead ? open.get(key) : undefined;
    if (begun) begun.push(entry);
    else {
      const group: EntryGroup = [entry];
      groups.push(group);
      if (isRead) open.set(key, group);
    }
  }
  return groups;
}

export function kindOfAction(action: string): AccessKind {
  if (action.endsWith(".exported")) return "exports";
  if (action.endsWith(".refused")) return "refusals";
  return /\.(?:read|opened|searched)$/.test(action) ? "reads" : "changes";
}
