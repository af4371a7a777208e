import { inArray, lte, sql } from "drizzle-orm";
import { arrayOf, type Db, rowSet } from "@/db/database";
import { runs } from "@/db/schema/runs";
import { searchProgress, searchSegments } from "@/db/schema/search";
import { partsOf } from "@/lib/core/parts";
import { SignatureBuilder } from "@/lib/core/search/signature";
import type { Stretch } from "@/lib/features/ledger/look-up-records";
import { type Run, selectRuns } from "@/lib/features/runs/find-run";
import type { Context } from "@/lib/server/context";
import type { Job } from "@/lib/server/jobs";
import { bytesAt, type Place, placesIn, SEGMENT_RECORDS, withTexts } from "./read-stretches";

const RUNS_AT_ONCE = 50;
const RECORDS_AT_ONCE = 512;
/** Summing up more than this would hold the embedded database for seconds. */
const SEGMENT_BYTES = 32 * 1024 * 1024;
const RETRY_MS = 10 * 60_000;

/** The segment that holds the first record not yet indexed. */
function nextStretch({ chain }: Run, indexed: number): Stretch {
  const start = Math.floor(Math.min(indexed, chain.records - 1) / SEGMENT_RECORDS) * SEGMENT_RECORDS + 1;
  return { chain: chain.id, start, end: Math.min(chain.records, start + SEGMENT_RECORDS - 1) };
}

/** One stretch of each run. A run that has too much content in its stretch gets no signature. */
async function signaturesOf(
  ctx: Context,
  tx: Db,
  holders: Map<number, Run>,
  all: Place[],
): Promise<Map<number, Uint8Array>> {
  const sizes = new Map<number, number>();
  for (const place of all) sizes.set(place.record.chain, (sizes.get(place.record.chain) ?? 0) + bytesAt(place));
  const builders = new Map(
    [...sizes].filter(([, size]) => size <= SEGMENT_BYTES).map(([chain, size]) => [chain, new SignatureBuilder(size)]),
  );
  const summed = all.filter(({ record }) => builders.has(record.chain));
  const added = new Set<string>();
  for await (const { places, texts } of withTexts(ctx, tx, holders, summed)) {
    for (const { record, fields } of places) {
      for (const { ref } of fields) {
        const [key, text] = [`${record.chain}/${ref.digest}`, texts.get(ref)];
        if (text === undefined || added.has(key)) continue;
        builders.get(record.chain)?.add(text);
        added.add(key);
      }
    }
  }
  return new Map([...builders].map(([chain, builder]) => [chain, builder.finish()]));
}

async function indexStretches(ctx: Context, tx: Db, holders: Map<number, Run>, stretches: Stretch[]): Promise<void> {
  const signatures = await signaturesOf(ctx, tx, holders, await placesIn(tx, stretches));
  await tx.orm
    .insert(searchSegments)
    .values(stretches.map(({ chain, start }) => ({ chain, start, signature: signatures.get(chain) ?? null })))
    .onConflictDoUpdate({
      target: [searchSegments.chain, searchSegments.start],
      set: { signature: sql`excluded.signature` },
    });
  const reached = stretches.map(({ chain, end }) => ({
    chain,
    indexed: end,
    done: end === holders.get(chain)?.chain.records,
  }));
  await tx.rows(sql`update search_progress set indexed = r.indexed,
      due_at = case when not r.done then ${ctx.now().toISOString()}::text::timestamptz end
    from ${rowSet(reached, "chain bigint, indexed int, done boolean")}
    where search_progress.chain = r.chain and search_progress.chain = any(${arrayOf([...holders.keys()], "bigint")})`);
}

async function indexBatch(ctx: Context, tx: Db): Promise<boolean> {
  const due = await tx.orm
    .select()
    .from(searchProgress)
    .where(lte(searchProgress.dueAt, ctx.now()))
    .orderBy(searchProgress.dueAt)
    .limit(RUNS_AT_ONCE)
    .for("update", { skipLocked: true });
  if (due.length === 0) return false;
  const chains = due.map(({ chain }) => chain);
  const holders = new Map((await selectRuns(tx, inArray(runs.chain, chains))).map((run) => [run.chain.id, run]));
  const removed = chains.filter((chain) => !holders.has(chain));
  if (removed.length > 0) await tx.orm.delete(searchProgress).where(inArray(searchProgress.chain, removed));

  const project = [...holders.values()][0]?.chain.project;
  const next = due.flatMap(({ chain, indexed }) => {
    const run = holders.get(chain);
    return run && run.chain.project === project ? [nextStretch(run, indexed)] : [];
  });
  const [stretches] = partsOf(next, RECORDS_AT_ONCE, ({ start, end }) => end - start + 1);
  if (!stretches) return true;
  try {
    await tx.transaction((inner) => indexStretches(ctx, inner, holders, stretches));
  } catch (err) {
    // A search reads these runs in full meanwhile, and they hold up no others.
    ctx.log.error({ err }, "Some runs could not be indexed for search, and will be tried again");
    const failed = inArray(
      searchProgress.chain,
      stretches.map(({ chain }) => chain),
    );
    await tx.orm
      .update(searchProgress)
      .set({ dueAt: new Date(ctx.now().getTime() + RETRY_MS) })
      .where(failed);
  }
  return true;
}

export const indexForSearch: Job = {
  name: "index-for-search",
  isBulk: true,
  everyMs: 1_000,
  run: (ctx) => ctx.db.transaction((tx) => indexBatch(ctx, tx)),
};
