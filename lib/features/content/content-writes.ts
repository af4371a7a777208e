import { sql } from "drizzle-orm";
import { rowSet } from "@/db/database";
import { type Filled, fixedSql } from "@/db/write-together";
import type { NewRecord } from "@/lib/core/append/run-draft";
import type { ContentBody } from "@/lib/core/content/encode";
import { CONTENT_CLASSES } from "@/lib/core/content/fields";
import { type Digest, digestHex } from "@/lib/core/crypto";

/** Bytes that come again restart their window, but no more often than this: each restart rewrites the row. */
export const RESTART_MS = 3_600_000;

export interface NewContents extends Pick<NewRecord, "record" | "contents"> {
  chain: number;
  bodies: ReadonlyMap<Digest, ContentBody>;
}

export interface ContentRow {
  chain: number;
  digest: string;
  class: number;
  position: number;
  received: string;
  tool?: string;
  size: number;
  /** With neither a body nor an object, the row holds the digest alone. */
  body?: ContentBody;
  object?: string;
  /** Where the body stands in the statement's one binary parameter. */
  start?: number;
}

const COLUMNS = `chain bigint, digest text, class smallint, position int, received timestamptz, tool text, size bigint,
  object text, start int`;

/** Gives every reference a row, with its bytes unless they are withheld. A run stores the same bytes once a class. */
export function contentRows(added: readonly NewContents[]): ContentRow[] {
  const rows = new Map<string, ContentRow>();
  for (const { chain, record, contents, bodies } of added) {
    for (const { ref, use } of contents) {
      const key = `${chain}/${use.contentClass}/${ref.digest}`;
      const earlier = rows.get(key);
      const body = ref.withheld ? undefined : bodies.get(ref.digest);
      if (earlier && (body === undefined || earlier.body !== undefined)) continue;
      rows.set(key, {
        chain,
        digest: digestHex(ref.digest),
        class: CONTENT_CLASSES.indexOf(use.contentClass),
        position: record.position,
        received: record.receivedAt,
        tool: use.tool ?? undefined,
        size: ref.size,
        body,
        start: undefined,
      });
    }
  }
  return [...rows.values()];
}

const PUT_CONTENTS = fixedSql(
  "put_contents",
  sql`insert into contents (chain, digest, class, position, received_at, tool, bytes, object, object_size)
    select chain, decode(digest, 'hex'), class, position, received, tool,
      case when start is not null then substring(${sql.placeholder("bytes")}::bytea from start for size::int) end,
      object, case when object is not null then size end
    from ${rowSet(sql.placeholder("contents"), COLUMNS)}
    on conflict (chain, digest, class) do update
    set position = excluded.position, received_at = excluded.received_at, tool = excluded.tool,
      bytes = case when contents.object is null then excluded.bytes end,
      object = coalesce(contents.object, excluded.object),
      object_size = coalesce(contents.object_size, excluded.object_size)
    where (excluded.bytes is not null or excluded.object is not null)
      and (contents.bytes is null and contents.object is null
        or excluded.received_at > contents.received_at + interval '${sql.raw(String(RESTART_MS))} ms')`,
);

/** It takes the bodies out of the rows. */
export function rowWrites(rows: readonly ContentRow[]): Filled[] {
  if (rows.length === 0) return [];
  const bytes = Buffer.allocUnsafe(rows.reduce((sum, { body, size }) => (body === undefined ? sum : sum + size), 0));
  let offset = 0;
  for (const row of rows) {
    if (row.body === undefined) continue;
    if (typeof row.body === "string") bytes.write(row.body, offset);
    else bytes.set(row.body, offset);
    row.body = undefined;
    row.start = offset + 1;
    offset += row.size;
  }
  return [PUT_CONTENTS({ contents: JSON.stringify(rows), bytes })];
}

/** For content that stays in the database, whatever the content store. */
export const contentWrites = (added: readonly NewContents[]): Filled[] => rowWrites(contentRows(added));
