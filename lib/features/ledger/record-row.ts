import type { ContentRef } from "@/lib/core/content/ref";
import { type Digest, digestHex } from "@/lib/core/crypto";
import { canonicalJson } from "@/lib/core/json/canonical";
import { isJsonObject } from "@/lib/core/json/value";
import { FORMAT_VERSION, type LedgerRecord, type ServerNote } from "@/lib/core/ledger/record";

/** A record as read back, with its chain and its row in the timeline. */
export type StoredRecord = LedgerRecord & { chain: number; entry: number | null };

/** An event's fields, loosely: these two functions only move them between the record and its columns. */
interface Fields {
  [field: string]: unknown;
  policy?: { rule?: string; version?: string };
  observation?: Partial<ContentRef>;
  server?: ServerNote;
}

/** The field whose digest and size have columns. */
const MAIN_CONTENT = new Map([
  ["step", "args"],
  ["step.denied", "args"],
  ["step.result", "result"],
  ["effect.settled", "result"],
  ["message", "content"],
]);

const WHOLE_COLUMNS = new Set(["type", "id", "step", "tool"]);

const hex = (digest: Digest | undefined): string | undefined => digest && digestHex(digest);

const withoutDigest = (ref: Partial<ContentRef> | undefined): object | undefined =>
  ref && { type: ref.type, withheld: ref.withheld };

export const RECORD_COLUMNS = `chain bigint, position int, entry int, received timestamptz, format smallint, sender text,
  type text, id text, step int, tool text, rule text, version text, digest text, size bigint, seen text,
  seen_size bigint, key text, hash text, rest text`;

/** A record as a row of RECORD_COLUMNS, with digests in hex. */
export function toRow(chain: number, record: LedgerRecord, entry: number | null): object {
  const event = record.event as unknown as Fields;
  const { type, id, step, tool, policy, observation } = event;
  const mainField = MAIN_CONTENT.get(record.event.type);
  const main = mainField ? (event[mainField] as ContentRef) : undefined;
  const rest: Fields = {};
  for (const field in event) {
    if (field === mainField || field === "observation") rest[field] = withoutDigest(event[field] as ContentRef);
    else if (field === "policy") rest.policy = policy && { ...policy, rule: undefined, version: undefined };
    else if (!WHOLE_COLUMNS.has(field)) rest[field] = event[field];
  }
  if (record.server) rest.server = record.server.key ? { ...record.server, key: undefined } : record.server;
  return {
    chain,
    position: record.position,
    entry: entry ?? undefined,
    received: record.receivedAt,
    format: FORMAT_VERSION,
    sender: record.sender,
    type,
    id,
    step,
    tool,
    rule: policy?.rule,
    version: policy?.version,
    digest: hex(main?.digest),
    size: main?.size,
    seen: hex(observation?.digest),
    seen_size: observation?.size,
    key: hex(record.server?.key),
    hash: hex(record.hash),
    rest: canonicalJson(rest),
  };
}

/** A damaged remainder must still open, so that verification can point at it. */
function parseRest(rest: string): Fields {
  try {
    const fields = JSON.parse(rest);
    return isJsonObject(fields) ? (fields as Fields) : { unreadable: true };
  } catch {
    return { unreadable: true };
  }
}

type Maybe<Value> = Value | null;

export type PackedRow = [
  chain: number,
  position: number,
  entry: Maybe<number>,
  receivedAt: string,
  format: number,
  sender: string,
  type: string,
  id: string,
  step: Maybe<number>,
  tool: Maybe<string>,
  rule: Maybe<string>,
  version: Maybe<string>,
  digest: Maybe<Digest>,
  size: Maybe<number>,
  seen: Maybe<Digest>,
  seenSize: Maybe<number>,
  key: Maybe<Digest>,
  hash: Digest,
  rest: string,
];

const digestText = (column: string): string => `'sha256:' || encode(${column}, 'hex')`;

/** What each place of a PackedRow holds, as SQL over a row of `records`. */
export const PACKED_COLUMNS = [
  ...["chain", "position", "entry", "received_at at time zone 'UTC'", "format", "sender", "type", "event_id", "step"],
  ...["tool", "rule", "policy_version", digestText("digest"), "size", digestText("observation"), "observation_size"],
  ...[digestText("key"), digestText("hash"), "rest"],
];

/** Postgres leaves out a fraction's trailing zeros. */
const isoTime = (text: string): string => `${(text.length === 19 ? `${text}.` : text).padEnd(23, "0")}Z`;

const withoutServer = ({ server: _, ...event }: Fields): Fields => event;

function withColumns(part: unknown, first: string, a: unknown, second: string, b: unknown): object | undefined {
  if (part === undefined && a === undefined && b === undefined) return undefined;
  const merged = isJsonObject(part) ? (part as Fields) : {};
  merged[first] = a;
  merged[second] = b;
  return merged;
}

/**
 * Each column goes back into the record, and overrides the remainder even when it is null. So none can be changed,
 * or hidden from a query by moving it into the remainder, without changing the hash.
 */
export function fromRow(row: PackedRow): StoredRecord {
  const [
    chain,
    position,
    entry,
    time,
    format,
    sender,
    type,
    id,
    step,
    tool,
    rule,
    version,
    digest,
    size,
    seen,
    seenSize,
    key,
    hash,
    rest,
  ] = row;
  const fields = parseRest(rest);
  const note = fields.server;
  const event = note === undefined ? fields : withoutServer(fields);
  const put = (field: string, value: unknown): void => {
    if (value !== undefined || field in event) event[field] = value;
  };
  const mainField = MAIN_CONTENT.get(type) ?? "content";
  event.type = type;
  event.id = id;
  put("step", step ?? undefined);
  put("tool", tool ?? undefined);
  if (format !== FORMAT_VERSION) event.format = format;
  put("policy", withColumns(event.policy, "rule", rule ?? undefined, "version", version ?? undefined));
  put("observation", withColumns(event.observation, "digest", seen ?? undefined, "size", seenSize ?? undefined));
  put(mainField, withColumns(event[mainField], "digest", digest ?? undefined, "size", size ?? undefined));
  return {
    chain,
    entry,
    position,
    receivedAt: isoTime(time),
    sender,
    event: event as unknown as LedgerRecord["event"],
    server: key === null && note?.key === undefined ? note : { ...note, key: key ?? undefined },
    hash,
  };
}
