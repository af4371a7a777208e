import { type Digest, digestOf, type Sha256 } from "@/lib/core/crypto";
import type { EventOf, EventType, RecordedEvent } from "@/lib/core/events/recorded";
import type { ImportSource } from "@/lib/core/events/schema";
import { canonicalJson } from "@/lib/core/json/canonical";

export const FORMAT_VERSION = 1;

const RECORD_DOMAIN = "intentlog/record/1\n";
const REF_DOMAIN = "intentlog/ref/1\n";

export type ResultStatus = EventOf<"step.result">["status"];

/** What a restart takes over from the runs before it. */
export interface Inheritance {
  /** The id under which keys are derived. */
  keyRunId: string;
  /** The refs of the earlier runs, oldest first. */
  ancestors: string[];
  halted: boolean;
  rejected: boolean;
  usedAuthority: boolean;
}

/** What the server worked out when it made a record. It is hashed with the rest. */
export interface ServerNote {
  /** The format from which the event was imported. */
  source?: ImportSource;
  key?: Digest;
  action?: "dispatch" | "replay" | "in_doubt";
  earlier?: { ref: string; step: number };
  /** On a step's second or later result: the status that it had until then. */
  prior?: ResultStatus;
  /** On a step's first result, in a run where its tool had not returned before. */
  firstOfTool?: string;
  /** The stale steps that this result fetched again. */
  refreshes?: number[];
  inherits?: Inheritance;
}

export interface RecordDraft<Event = RecordedEvent> {
  receivedAt: string;
  /** `key:ID`, `user:ID`, `operator:local` or `server:local`. */
  sender: string;
  event: Event;
  server?: ServerNote;
}

export interface LedgerRecord<Event = RecordedEvent> extends RecordDraft<Event> {
  /** Arrival order within the chain, from 1. */
  position: number;
  hash: Digest;
}

export type RecordOf<Type extends EventType> = LedgerRecord<EventOf<Type>>;

export function isRecordOf<Type extends EventType>(record: LedgerRecord, ...types: Type[]): record is RecordOf<Type> {
  return types.includes(record.event.type as Type);
}

/** The tip of a run's chain, or of a project's audit chain. */
export interface ChainHead {
  project: string;
  ref: string;
  records: number;
  head: Digest | null;
}

/** A run's URL-safe name, which binds it to its project. The audit chain's run id is null. */
export function chainRef(project: string, runId: string | null, sha256: Sha256): string {
  return sha256(REF_DOMAIN + canonicalJson([project, runId])).slice(0, 32);
}

/** The exact text that is hashed for the record that follows `chain`. */
export function canonicalRecord(chain: ChainHead, { event, receivedAt, sender, server }: RecordDraft): string {
  const { project, ref, records, head } = chain;
  // Every record has these members, so they are written out in order, and not sorted each time.
  return (
    `{"event":${canonicalJson(event)},"format":${FORMAT_VERSION},"position":${records + 1},"prev":${head && `"${head}"`},` +
    `"project":${canonicalJson(project)},"receivedAt":${canonicalJson(receivedAt)},"ref":${canonicalJson(ref)},` +
    `"sender":${canonicalJson(sender)}${server === undefined ? "" : `,"server":${canonicalJson(server)}`}}`
  );
}

export const recordHash = (canonical: string, sha256: Sha256): Digest => digestOf(RECORD_DOMAIN + canonical, sha256);

export function nextRecord<Event extends RecordedEvent>(
  chain: ChainHead,
  draft: RecordDraft<Event>,
  sha256: Sha256,
): LedgerRecord<Event> {
  const hash = recordHash(canonicalRecord(chain, draft), sha256);
  // Spelled out, because a spread that adds members is many times slower on Node 20.
  const { receivedAt, sender, event, server } = draft;
  return { receivedAt, sender, event, server, position: chain.records + 1, hash };
}

export function advance<Chain extends ChainHead>(chain: Chain, record: LedgerRecord): Chain {
  return { ...chain, records: record.position, head: record.hash };
}
