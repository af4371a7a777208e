import { setImmediate as yieldToRequests } from "node:timers/promises";
import { sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { writeTogether } from "@/db/write-together";
import type { LedgerRecord } from "@/lib/core/ledger/record";
import { facetsOf } from "@/lib/core/run/facets";
import { auditEveryProject } from "@/lib/features/audit/audit-every-project";
import { streamRecords } from "@/lib/features/ledger/read-records";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { runWrites } from "@/lib/features/runs/run-writes";
import { type Actor, requireOperator } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import { ChainVerifier } from "@/lib/verifier/chain-verifier";
import { batchesAfter } from "./chain-batches";
import { checkChains } from "./check-run";
import { snapshotsOf } from "./snapshot";

export interface RebuildReport {
  runs: number;
  /** Runs whose records are broken. Nothing sound can be made from those, so their rows are left as they are. */
  skipped: string[];
}

async function rebuildRun(ctx: Context, tx: Db, id: number, report: RebuildReport): Promise<void> {
  // Raising the revision locks the run, and turns away an append that was decided on the old summary.
  await tx.rows(sql`update chains set revision = revision + 1 where id = ${id}`);
  const [snapshot] = await snapshotsOf(tx, [id]);
  if (!snapshot || snapshot.removal) return;
  const { chain, seals, leaves } = snapshot;
  const verifier = new ChainVerifier(chain, seals, { keys: ctx.keys.trusted, sha256 }, leaves);
  const byFacets = new Map<string, { record: LedgerRecord }>();
  for await (const batch of streamRecords(tx, chain)) {
    for (const record of batch) {
      verifier.add(record);
      if (verifier.failures.length === 0) byFacets.set(JSON.stringify(facetsOf(record.event)), { record });
    }
  }
  const { state } = verifier;
  if (verifier.finish() === "broken") report.skipped.push(chain.ref);
  else if (state) {
    await tx.rows(sql`delete from run_facets where chain = ${id}`);
    await writeTogether(tx, runWrites([{ chain, state, added: [...byFacets.values()] }]));
    for (const derived of ctx.derived) await derived.rebuild?.(ctx, tx, id);
    report.runs++;
  }
}

/** Makes every derived table again from the records, one run a transaction. It is safe beside ingest, and to kill. */
export async function rebuildStore(ctx: Context, actor: Actor): Promise<RebuildReport> {
  requireOperator(actor);
  await ctx.keys.refresh(ctx.db);
  // First, since rebuilding wipes out the traces of a change to those tables.
  await ledgerTransaction(ctx, (tx) => auditEveryProject(ctx, tx, actor, { action: "store.rebuilt" }));
  const report: RebuildReport = { runs: 0, skipped: [] };
  for (let [ids] = await batchesAfter(ctx.db, 0); ids; [ids] = await batchesAfter(ctx.db, ids.at(-1) as number)) {
    for (const id of ids) {
      await ctx.db.transaction((tx) => rebuildRun(ctx, tx, id, report));
      await yieldToRequests();
    }
    await checkChains(ctx, ids);
  }
  for (const derived of ctx.derived) await derived.finishRebuild?.(ctx, new Set(report.skipped));
  return report;
}
