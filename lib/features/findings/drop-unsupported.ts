import { and, eq, sql } from "drizzle-orm";
import { arrayOf, type Db } from "@/db/database";
import { findings } from "@/db/schema/findings";
import type { Detected, FindingKind } from "@/lib/core/findings/finding";
import { SELF_CLEARING } from "@/lib/core/findings/run-standing";
import { isRecordOf } from "@/lib/core/ledger/record";
import { holdingsOf } from "@/lib/features/content/holdings";
import { referencesOf, standings } from "@/lib/features/content/references";
import { recordsOfSteps, streamRecords } from "@/lib/features/ledger/read-records";
import type { Run } from "@/lib/features/runs/find-run";
import type { Context } from "@/lib/server/context";
import { otherThan } from "./store-findings";

const CAN_CLEAR: FindingKind[] = [...SELF_CLEARING, "evidence_broken", "untrusted_flow", "duplicate_effect"];
const FROM_CONTENT: FindingKind[] = ["untrusted_flow", "duplicate_effect", "denied_then_retried"];

/** The first record with content that was stored and can no longer be read. */
async function firstLoss(ctx: Context, tx: Db, run: Run): Promise<number> {
  for await (const batch of streamRecords(tx, run.chain)) {
    const stored = referencesOf(run, batch).filter(({ ref }) => !ref.withheld);
    const digests = stored.map(({ ref }) => ref.digest);
    const found = await standings(ctx, tx, stored, await holdingsOf(ctx, tx, run, digests));
    const lost = stored.find((_, index) => !found[index]?.isLive);
    if (lost) return lost.record.position;
  }
  return Number.POSITIVE_INFINITY;
}

/**
 * Deletes the run's findings other than those `found` by reading all of it. Two sorts cannot be found again, and stay:
 * one that has cleared, if someone handled it or a case holds it, and one about a real call whose content has gone.
 */
export async function dropUnsupported(
  ctx: Context,
  tx: Db,
  run: Run,
  found: readonly Detected[],
  records: number,
): Promise<void> {
  const { chain } = run;
  const isInCase = sql<boolean>`exists (select from case_items where ref = ${chain.ref} and finding = findings.id)`;
  const others = await tx.orm
    .select({ row: findings, isInCase })
    .from(findings)
    .where(and(eq(findings.chain, chain.id), otherThan([[chain, found]])));
  if (others.length === 0) return;

  const lostFrom = await firstLoss(ctx, tx, run);
  const steps = others.flatMap(({ row }) => row.step ?? []);
  const tools = new Map<number | null, string>();
  for (const record of await recordsOfSteps(tx, chain.id, steps)) {
    if (isRecordOf(record, "step", "step.denied")) tools.set(record.event.step, record.event.tool);
  }
  const unsupported = others.filter(({ row: { kind, step, position, facts, clearedAt, history }, isInCase }) => {
    // If the run has grown since it was read, another server may have found more.
    if (position !== null && position > chain.records && position <= records) return false;
    if (clearedAt) return !CAN_CLEAR.includes(kind) || (history.length === 0 && !isInCase);
    // The run's integrity check decides this one, and has just done so.
    if (kind === "evidence_broken") return false;
    const isRealCall = tools.has(step) && tools.get(step) === (facts as { tool?: string } | null)?.tool;
    return !(FROM_CONTENT.includes(kind) && isRealCall && lostFrom <= (position ?? 0));
  });
  const ids = unsupported.map(({ row }) => row.id);
  await tx.rows(sql`delete from findings where id = any(${arrayOf(ids, "text")})`);
}
