import { type SQL, sql } from "drizzle-orm";
import { arrayOf, type Db } from "@/db/database";
import type { Digest } from "@/lib/core/crypto";
import type { ErasureTerm, HoldTerm, Terms } from "@/lib/core/governance/terms";
import type { RetentionPolicy } from "@/lib/core/retention";
import { BY_RETENTION } from "./decisions";
import { digestArray, scopesOfChains } from "./scopes";
import { senderName } from "./sender-name";

/** A run, or with no state an audit chain. */
interface Governed {
  chain: { id: number; project: string };
  state: object | null;
}

interface Found {
  policies: { policy: RetentionPolicy; position: number }[];
  sweeps: { asOfMs: number; position: number }[];
  holds: (HoldTerm & { chain: number })[];
  /** One without a chain is by digest, and applies to every run. */
  erasures: (ErasureTerm & { chain: number | null })[];
}

const ms = (column: string): SQL => sql.raw(`(extract(epoch from ${column}) * 1000)::bigint`);

const list = (query: SQL): SQL => sql`(select coalesce(json_agg(found), '[]') from (${query}) found)`;

function erasuresOf(project: string, digests: readonly Digest[]): SQL {
  const common = sql`e.id, ${ms("requested_at")} as "atMs", ${senderName(sql`requested_by`)} as by`;
  const wanted = arrayOf([...new Set(digests)], "text");
  return sql`
    select chain, null as digest, e.position, false as "sparesLater", ${common}
      from scopes join erasures e using (kind, value) where e.project = ${project}
    union all select null, value, e.position, false, ${common}
      from erasures e where e.project = ${project} and kind = 'digest' and value = any(${wanted})
    order by position`;
}

function erasedNotesOf(project: string, chain: number, digests: readonly Digest[]): SQL {
  return sql`select ${chain}::bigint as chain, 'sha256:' || encode(note.digest, 'hex') as digest, note.position,
      true as "sparesLater", note.erasure as id, ${ms("coalesce(requested_at, expiry.received_at)")} as "atMs",
      coalesce(${senderName(sql`requested_by`)}, 'the retention policy') as by
    from erased_notes note left join erasures e on e.id = note.erasure
      left join records expiry on note.erasure = ${BY_RETENTION} and (expiry.chain, expiry.position) = (${chain}::bigint, note.position)
    where note.project = ${project} and note.digest = any(${digestArray(digests)})
      and (e.id is not null or expiry.chain is not null) order by note.position desc`;
}

/**
 * The terms of some runs of one project, or of its audit chain, by chain id, as far as they bear on these digests.
 * Load them after the rows that they are to judge: whatever removed a row's bytes is then sure to be among them.
 */
export async function loadTerms(
  db: Db,
  holders: readonly Governed[],
  digests: readonly Digest[],
): Promise<Map<number, Terms>> {
  const [first] = holders;
  if (!first) return new Map();
  const { project } = first.chain;
  const ids = holders.map(({ chain }) => chain.id);
  // Only a release that names its audit record counts, since only that one can be verified.
  const releasedMs = sql`case when release_position is not null then ${ms("released_at")} end`;
  const query = sql`with scopes as (${scopesOfChains(ids)}) select
    ${list(sql`select policy, position from retention_policies where project = ${project} order by version`)} as policies,
    ${list(sql`select ${ms("as_of")} as "asOfMs", position from sweeps
      where project = ${project} order by as_of desc limit 1`)} as sweeps,
    ${list(sql`select chain, json_build_object('from', ${ms("since")}, 'to', ${releasedMs}) as time,
        json_build_object('from', cover.position, 'to', release_position) as order
      from scopes join hold_covers cover using (kind, value) join holds on holds.id = cover.hold
      where cover.project = ${project}`)} as holds,
    ${list(first.state ? erasuresOf(project, digests) : erasedNotesOf(project, first.chain.id, digests))} as erasures`;
  const [{ policies, sweeps, holds, erasures }] = (await db.rows<Found>(query, { prepared: true })) as [Found];

  const shared = {
    history: policies.map(({ policy }) => policy),
    sweptToMs: sweeps[0]?.asOfMs ?? 0,
    positions: [...policies, ...sweeps].map(({ position }) => position),
  };
  const termsOf = (id: number): Terms => ({
    ...shared,
    holds: holds.filter(({ chain }) => chain === id),
    erasures: erasures.filter(({ chain }) => chain === id || chain === null),
  });
  return new Map(ids.map((id) => [id, termsOf(id)]));
}
