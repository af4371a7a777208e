import { sql } from "drizzle-orm";
import { arrayOf, type Db } from "@/db/database";
import type { Digest } from "@/lib/core/crypto";
import { KnownRecords } from "@/lib/core/ledger/known-records";
import { partsOf } from "@/lib/core/parts";
import { type Effect, effectsOf } from "@/lib/core/resume/effects";
import type { EffectList } from "@/lib/core/resume/sheet";
import { recordsOfKeys } from "@/lib/features/ledger/look-up-records";
import type { Run } from "@/lib/features/runs/find-run";

export const DONE_SHOWN = 20;
const DOUBTS_SHOWN = 100;

interface Keys {
  doneCount: number;
  lastDone: Digest[];
  unfinished: Digest[];
}

/** Each list is in order of first use. Sorting the keys here spares reading the records of nearly all that are done. */
async function keysOf(db: Db, lineage: readonly Run[]): Promise<Keys> {
  const chains = lineage.map(({ chain }) => chain.id);
  const [keys] = await db.rows<Keys>(sql`
    with used as materialized (
      select 'sha256:' || encode(key, 'hex') as key, min(place << 32 | position) as place, bool_or(done) as done
      from unnest(${arrayOf(chains, "bigint")}) with ordinality run (id, place), lateral (
        select key, position, exists (select from records where chain = call.chain and step = call.step
          and type in ('step.result', 'effect.settled') and rest ~ '"status":"(ok|error)"' offset 0) as done
        from records call where chain = run.id and key is not null offset 0) attempt
      group by attempt.key)
    select (select count(*)::int from used where done) as "doneCount",
      to_json(array(select key from (select * from used where done order by place desc limit ${DONE_SHOWN}) latest
        order by place)) as "lastDone",
      to_json(array(select key from used where not done order by place)) as unfinished`);
  return keys as Keys;
}

async function effectsWith(db: Db, lineage: readonly Run[], keys: readonly Digest[]): Promise<Effect[]> {
  const wanted = lineage.flatMap(({ chain: { ref } }) => keys.map((key) => ({ ref, key })));
  const found = await recordsOfKeys(db, wanted);
  return effectsOf(
    lineage.map(({ chain: { id, ref } }) => {
      const keyed = new KnownRecords(ref);
      for (const record of found) if (record.chain === id) keyed.add(record);
      return { ref, keyed };
    }),
  );
}

/** The oldest doubts and the latest other effects of a run and those that it restarts, which come oldest first. */
export async function readEffects(db: Db, lineage: readonly Run[]): Promise<EffectList & { hasMoreDoubts: boolean }> {
  const { doneCount, lastDone, unfinished } = await keysOf(db, lineage);
  const doubts: Effect[] = [];
  // A key whose every try is known not to have happened is unfinished, but no doubt.
  for (const keys of partsOf(unfinished, 2 * DOUBTS_SHOWN, () => 1)) {
    if (doubts.push(...(await effectsWith(db, lineage, keys))) > DOUBTS_SHOWN) break;
  }
  return {
    doubts: doubts.slice(0, DOUBTS_SHOWN),
    hasMoreDoubts: doubts.length > DOUBTS_SHOWN,
    done: await effectsWith(db, lineage, lastDone),
    doneCount,
  };
}
