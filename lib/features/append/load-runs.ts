import { sql } from "drizzle-orm";
import { arrayOf, type Db } from "@/db/database";
import { runs } from "@/db/schema/runs";
import { keyOf } from "@/lib/core/append/decide-step";
import type { Digest } from "@/lib/core/crypto";
import { KnownRecords } from "@/lib/core/ledger/known-records";
import type { RunState } from "@/lib/core/run/state";
import { isUsableState } from "@/lib/core/run/usable-state";
import { type Chain, chainIds, lockChains } from "@/lib/features/ledger/chains";
import { recordsNamed, recordsOfKeys } from "@/lib/features/ledger/look-up-records";
import type { StoredRecord } from "@/lib/features/ledger/record-row";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import type { Append, LoadedRun } from "./append";
import { barRemovedRuns, barSpentKeys } from "./bar-removed";

async function statesOf(db: Db, chains: readonly Chain[]): Promise<Map<number, RunState>> {
  const ids = chains.filter(({ records }) => records > 0).map(({ id }) => id);
  if (ids.length === 0) return new Map();
  const rows = await db.orm
    .select({ chain: runs.chain, state: runs.state })
    .from(runs)
    .where(sql`${runs.chain} = any(${arrayOf(ids, "bigint")})`);
  return new Map(rows.flatMap(({ chain, state }) => (isUsableState(state) ? [[chain, state]] : [])));
}

/** The records that share an id or a step number with a new event. */
function namesakes(db: Db, appends: readonly Append[], loaded: Map<string, LoadedRun>): Promise<StoredRecord[]> {
  const wanted = appends.flatMap(({ ref, events }) => {
    const { chain, state } = loaded.get(ref) as LoadedRun;
    if (!state) return [];
    return events.map(({ event }) => {
      const step = "step" in event && event.step <= state.lastStep ? event.step : undefined;
      return { chain: chain.id, id: event.id, step };
    });
  });
  return recordsNamed(db, wanted);
}

/** The runs whose keys this append's run shares, oldest first, and the id under which they are derived. */
function lineageOf(
  { ref, restarts, events }: Append,
  loaded: Map<string, LoadedRun>,
): { ancestors: string[]; keyRunId: string } {
  const own = loaded.get(ref)?.state;
  if (own) return own;
  const predecessor = restarts && loaded.get(restarts)?.state;
  if (predecessor) return { ancestors: [...predecessor.ancestors, restarts], keyRunId: predecessor.keyRunId };
  const start = events[0]?.event;
  return { ancestors: [], keyRunId: start?.type === "run.started" ? start.runId : "" };
}

function keysWanted(
  append: Append,
  loaded: Map<string, LoadedRun>,
  found: StoredRecord[],
): { ref: string; key: Digest }[] {
  if (append.source) return [];
  const { ancestors, keyRunId } = lineageOf(append, loaded);
  const { chain, state } = loaded.get(append.ref) as LoadedRun;
  const settled = new Set(append.events.map(({ event }) => event.type === "effect.settled" && event.step));
  const keys = [
    ...append.events.map((prepared) => keyOf(prepared, keyRunId, sha256)),
    ...found
      .filter(({ chain: id, event }) => id === chain.id && "step" in event && settled.has(event.step))
      .map(({ server }) => server?.key),
  ];
  const refs = state ? [...ancestors, append.ref] : ancestors;
  return [...new Set(keys)].flatMap((key) => (key ? refs.map((ref) => ({ ref, key })) : []));
}

function fill(known: KnownRecords, records: readonly StoredRecord[]): KnownRecords {
  const distinct = [...new Map(records.map((record) => [record.position, record])).values()];
  for (const record of distinct.sort((a, b) => a.position - b.position)) known.add(record);
  return known;
}

/** Locks the runs and reads just what deciding these appends needs. */
export async function loadRuns(ctx: Context, tx: Db, appends: readonly Append[]): Promise<Map<string, LoadedRun>> {
  const wanted = appends.flatMap(({ actor: { project }, ref, restarts }) =>
    (restarts ? [ref, restarts] : [ref]).map((ref) => ({ project, ref })),
  );
  const chains = [...(await lockChains(tx, wanted)).values()];
  const states = await statesOf(tx, chains);
  const loaded = new Map<string, LoadedRun>(
    chains.map((chain) => [
      chain.ref,
      { chain, state: states.get(chain.id) ?? null, known: new KnownRecords(chain.ref) },
    ]),
  );

  await barRemovedRuns(tx, appends, loaded);

  const found = await namesakes(tx, appends, loaded);
  const keyed = await recordsOfKeys(
    tx,
    appends.flatMap((append) => keysWanted(append, loaded, found)),
  );
  // After the records were read: a removal keeps the keys before it deletes any record.
  for (const append of appends) await barSpentKeys(ctx, tx, append, lineageOf(append, loaded));
  const byChain = new Map<number, StoredRecord[]>();
  for (const record of [...found, ...keyed]) {
    if (!byChain.get(record.chain)?.push(record)) byChain.set(record.chain, [record]);
  }

  const ancestry = new Map(appends.map((append) => [append.ref, lineageOf(append, loaded).ancestors]));
  const ancestorIds = keyed.length > 0 ? await chainIds(tx, [...ancestry.values()].flat()) : new Map<string, number>();
  for (const { chain, known } of loaded.values()) {
    for (const ref of ancestry.get(chain.ref) ?? []) {
      known.inherit(fill(new KnownRecords(ref), byChain.get(ancestorIds.get(ref) ?? 0) ?? []));
    }
    fill(known, byChain.get(chain.id) ?? []);
  }
  return loaded;
}
