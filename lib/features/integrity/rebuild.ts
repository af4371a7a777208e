import { setImmediate as yieldToRequests } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { arrayOf, type Db } from "@/db/database";
import { writeTogether } from "@/db/write-together";
import type { LedgerRecord } from "@/lib/core/ledger/record";
import { facetsOf } from "@/lib/core/run/facets";
import { auditEveryProject } from "@/lib/features/audit/audit-every-project";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { type RunChange, runWrites } from "@/lib/features/runs/run-writes";
import { type Actor, requireOperator } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import { ChainVerifier } from "@/lib/verifier/chain-verifier";
import { batchesAfter } from "./chain-batches";
import { checkChains } from "./check-run";
import { readEvidence } from "./read-evidence";
import { snapshotsOf } from "./snapshot";

export interface RebuildReport {
  runs: number;
  /** Runs whose records are broken. Nothing sound can be made from those, so their rows are left as they are. */
  skipped: string[];
}

async function rebuildRuns(ctx: Context, tx: Db, ids: readonly number[]): Promise<RebuildReport> {
  // Raising the revision turns away an append that was decided on the old summary.
  await tx.rows(sql`update chains set revision = revision + 1 where id = any(array(
    select id from chains where id = any(${arrayOf(ids, "bigint")}) order by ref for no key update))`);
  const readings = (await snapshotsOf(tx, ids))
    .filter(({ removal }) => !removal)
    .map(({ chain, seals, leaves }) => ({
      chain,
      verifier: new ChainVerifier(chain, seals, { keys: ctx.keys.trusted, sha256 }, leaves),
      byFacets: new Map<string, { record: LedgerRecord }>(),
    }));
  const live = readings.map(({ chain }) => chain);
  for await (const batch of readEvidence(tx, live, false)) {
    for (const { chain, verifier, byFacets } of readings) {
      for (const record of batch.records.get(chain.id) ?? []) {
        verifier.add(record);
        if (verifier.failures.length === 0) byFacets.set(JSON.stringify(facetsOf(record.event)), { record });
      }
    }
  }
  const skipped: string[] = [];
  const changes: RunChange[] = [];
  for (const { chain, verifier, byFacets } of readings) {
    const { state } = verifier;
    if (verifier.finish() === "broken") skipped.push(chain.ref);
    else if (state) changes.push({ chain, state, added: [...byFacets.values()] });
  }
  const sound = changes.map(({ chain }) => chain.id);
  if (sound.length > 0) {
    await tx.rows(sql`delete from run_facets where chain = any(${arrayOf(sound, "bigint")})`);
    await writeTogether(tx, runWrites(changes));
    for (const derived of ctx.derived) await derived.rebuild?.(ctx, tx, sound);
  }
  return { runs: sound.length, skipped };
}

/** Makes every derived table again from the records, a few runs a transaction. It is safe beside ingest, and to kill. */
export async function rebuildStore(ctx: Context, actor: Actor): Promise<RebuildReport> {
  requireOperator(actor);
  await ctx.keys.refresh(ctx.db);
  // First, since rebuilding wipes out the traces of a change to those tables.
  await ledgerTransaction(ctx, (tx) => auditEveryProject(ctx, tx, actor, { action: "store.rebuilt" }));
  const report: RebuildReport = { runs: 0, skipped: [] };
  for (let [ids] = await batchesAfter(ctx.db, 0); ids; [ids] = await batchesAfter(ctx.db, ids.at(-1) as number)) {
    const batch = ids;
    const { runs, skipped } = await ledgerTransaction(ctx, (tx) => rebuildRuns(ctx, tx, batch));
    report.runs += runs;
    report.skipped.push(...skipped);
    await yieldToRequests();
    await checkChains(ctx, ids);
  }
  for (const derived of ctx.derived) await derived.finishRebuild?.(ctx, new Set(report.skipped));
  return report;
}
