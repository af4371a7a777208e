import { and, inArray, isNull, type SQL, sql } from "drizzle-orm";
import { arrayOf, type Db, idsOf, rowSet } from "@/db/database";
import { findings } from "@/db/schema/findings";
import type { Detected, FindingKind } from "@/lib/core/findings/finding";
import type { Chain } from "@/lib/features/ledger/chains";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";

type Holder = Pick<Chain, "id" | "ref" | "project">;

export const findingsOfRuns = (chains: readonly Holder[]): SQL => sql`${findings.chain} = any(${idsOf(chains)})`;

const idOf = ({ ref }: Holder, { kind, subject }: Detected): string =>
  sha256(JSON.stringify([ref, kind, subject])).slice(0, 20);

/**
 * Holds off appends and erasure while findings are written, and gives the record count of each run that has not gone.
 * If all have, nothing is done. Findings can be worked out again, so the commit need not wait for the disk.
 */
export function whileRunsHeld(
  ctx: Context,
  chains: readonly Holder[],
  work: (tx: Db, records: ReadonlyMap<number, number>) => Promise<void>,
): Promise<void> {
  return ctx.db.transaction(async (tx) => {
    const tips = await tx.rows<{ id: number; records: number }>(sql`
      select id, records, set_config('synchronous_commit', 'off', true) from chains join runs on runs.chain = chains.id
      where id = any(${idsOf(chains)}) order by ref for share`);
    if (tips.length > 0) await work(tx, new Map(tips.map(({ id, records }) => [id, records])));
  });
}

/** Raising again only brings the facts up to date. One that was resolved, cleared and then came back is open again. */
export async function raise(ctx: Context, tx: Db, chain: Holder, found: readonly Detected[]): Promise<void> {
  if (found.length === 0) return;
  const latest = new Map(found.map((finding) => [idOf(chain, finding), finding]));
  const rows = [...latest].map(([id, { kind, step, position, facts }]) => ({ id, kind, step, position, facts }));
  const stayed = sql`findings.cleared_at is null`;
  await tx.rows(sql`
    insert into findings (id, kind, step, position, facts, chain, project, raised_at)
    select r.*, ${chain.id}::bigint, ${chain.project}::text, ${ctx.now().toISOString()}::text::timestamptz
    from ${rowSet(rows, 'id text, kind text, step int, "position" int, facts jsonb')}
    on conflict (id) do update set chain = excluded.chain, project = excluded.project, kind = excluded.kind,
      step = excluded.step, position = excluded.position, facts = excluded.facts,
      cleared_at = null, announced = findings.announced and ${stayed},
      raised_at = case when ${stayed} then findings.raised_at else excluded.raised_at end,
      decision = case when ${stayed} or findings.decision <> 'resolved' then findings.decision else 'open' end
    where not ${stayed} or (findings.chain, findings.project, findings.kind, findings.step, findings.position, findings.facts)
      is distinct from (excluded.chain, excluded.project, excluded.kind, excluded.step, excluded.position, excluded.facts)`);
}

export async function clear(
  ctx: Context,
  tx: Db,
  chains: readonly Holder[],
  kinds: FindingKind[],
  where?: SQL,
): Promise<void> {
  await tx.orm
    .update(findings)
    .set({ clearedAt: ctx.now() })
    .where(and(findingsOfRuns(chains), inArray(findings.kind, kinds), isNull(findings.clearedAt), where));
}

export function otherThan(kept: readonly (readonly [Holder, readonly Detected[]])[]): SQL {
  const ids = kept.flatMap(([chain, found]) => found.map((finding) => idOf(chain, finding)));
  return sql`${findings.id} not in (select unnest(${arrayOf(ids, "text")}))`;
}
