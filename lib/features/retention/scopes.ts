import { type SQL, sql } from "drizzle-orm";
import { digestBytes } from "@/db/columns";
import { arrayOf } from "@/db/database";
import { type Digest, digestHex, isDigest } from "@/lib/core/crypto";
import type { ErasureScope } from "@/lib/core/governance/scope";

/** Selects `chain, kind, value`: each scope that these runs are in. */
export const scopesOfChains = (ids: readonly number[]): SQL => sql`
  select id as chain, 'run' as kind, ref as value from chains where id = any(${arrayOf(ids, "bigint")})
  union all
  select chain, kind, value from run_facets where chain = any(${arrayOf(ids, "bigint")}) and kind in ('task', 'subject')`;

/** A damaged record may hold anything in place of a digest, and that matches no row. */
export const digestArray = (digests: readonly Digest[]): SQL =>
  arrayOf(
    [...new Set(digests)].filter(isDigest).map((digest) => `\\x${digestHex(digest)}`),
    "bytea",
  );

/** True of the rows of `contents` with this digest, in a form that its index serves. */
export const hasDigest = (digest: SQL): SQL =>
  sql`substring(contents.digest from 1 for 7) = substring(${digest} from 1 for 7) and contents.digest = ${digest}`;

/**
 * Selects `chain`, of any project, once for each class in which it has the digest. It ends in `offset 0` because the
 * planner takes every digest for rare, and would otherwise join in a way that suits only those.
 */
export const holdersOf = (digest: Digest): SQL =>
  sql`select chain from contents where ${hasDigest(sql`${digestBytes(digest)}::bytea`)} offset 0`;

/** Selects `chain`: the project's chains in a scope. For a digest, the audit chain may be one. */
export function chainsIn(project: string, { kind, value }: ErasureScope): SQL {
  if (kind === "run") return sql`select id as chain from chains where project = ${project} and ref = ${value}`;
  if (kind !== "digest") {
    return sql`select chain from run_facets where project = ${project} and kind = ${kind} and value = ${value}`;
  }
  return sql`select id as chain from chains where project = ${project} and id in (${holdersOf(value as Digest)})`;
}

/** Selects `hold, chain`: each run of the project with each hold that stands on it. */
export const heldChains = (project: string): SQL => sql`
  select cover.hold, covered.chain from hold_covers cover join holds on holds.id = cover.hold,
    lateral (select id as chain from chains where cover.kind = 'run' and ref = cover.value
      union all select chain from run_facets facet
      where (facet.project, facet.kind, facet.value) = (cover.project, cover.kind, cover.value)) covered
  where cover.project = ${project} and holds.release_position is null`;

export const isHeldChain = (project: string, chain: SQL): SQL =>
  sql`${chain} in (select chain from (${heldChains(project)}) held)`;

/** For a row of `chains`. A run's record window counts from here. */
export const LAST_RECORD_AT = sql`(select received_at from records where (chain, position) = (chains.id, chains.records))`;
