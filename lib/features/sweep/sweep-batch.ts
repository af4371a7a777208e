import type { Db } from "@/db/database";
import { sweeps } from "@/db/schema/governance";
import { bytesOf, lockForWipe, oneBatchOf, purgeDerived, wipe, wipeRun } from "@/lib/features/content/wipe";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { lockGovernance } from "@/lib/features/retention/clock";
import { swept } from "@/lib/features/retention/decisions";
import { policyHistory } from "@/lib/features/retention/policy-history";
import { recordDecision } from "@/lib/features/retention/record-decision";
import type { Run } from "@/lib/features/runs/find-run";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { dueRuns, schedule } from "./due-runs";
import { expireComments } from "./expire-comments";
import { type Plan, planBatch, type SweepCursor } from "./plan-batch";

export interface Swept {
  pieces: number;
  bytes: number;
  removedRuns: number;
}

const totalsOf = ({ expired, toRemove }: Plan): Swept => ({
  pieces: expired.length,
  bytes: bytesOf(expired),
  removedRuns: toRemove.length,
});

/** For the audit chain: how many pieces each run lost, under each policy version. */
function itemise({ expired }: Plan, runs: readonly Run[]): { ref: string; policyVersion: number; pieces: number }[] {
  return runs.flatMap(({ chain: { id, ref } }) => {
    const counts = new Map<number, number>();
    for (const { chain, expiry } of expired) {
      if (chain === id && expiry) counts.set(expiry.policyVersion, (counts.get(expiry.policyVersion) ?? 0) + 1);
    }
    return [...counts].map(([policyVersion, pieces]) => ({ ref, policyVersion, pieces }));
  });
}

async function carryOut(ctx: Context, tx: Db, actor: Actor, due: readonly Run[], cursor: SweepCursor): Promise<Plan> {
  const { project } = actor;
  const asOf = await lockGovernance(ctx, tx, project);
  const runs = await lockForWipe(
    tx,
    due.map(({ chain }) => chain),
  );
  const plan = await planBatch(tx, runs, cursor, asOf);
  const policyVersion = (await policyHistory(tx, project)).at(-1)?.version as number;

  await wipe(tx, [...new Set(plan.expired.map(({ chain }) => chain))], plan.expired);
  const removed = plan.toRemove.map(({ chain }) => chain);
  for (const id of plan.toPurge) if (!removed.some((chain) => chain.id === id)) await purgeDerived(ctx, tx, id);
  for (const chain of removed)
    await wipeRun(ctx, tx, chain, { reason: "expired", basis: `policy version ${policyVersion}` });
  await schedule(tx, plan.appointments);
  if (plan.expired.length + removed.length === 0) return plan;

  const sweep = { ...totalsOf(plan), asOf, policyVersion };
  const { action, details } = swept(sweep);
  const items = { expired: itemise(plan, runs), removed: removed.map(({ ref }) => ref) };
  const position = await recordDecision(ctx, tx, actor, { action, details: { ...details, ...items } });
  await tx.orm.insert(sweeps).values({ ...sweep, project, position });
  return plan;
}

/** One batch of the actor's project, in one transaction with its audit record. `next` is null at the end of the pass. */
export async function sweepBatch(
  ctx: Context,
  actor: Actor,
  cursor: SweepCursor,
  { dryRun = false } = {},
): Promise<Swept & { next: SweepCursor | null }> {
  const history = await policyHistory(ctx.db, actor.project);
  const found = history.length > 0 ? await dueRuns(ctx.db, actor.project, history, cursor.chain, ctx.now()) : undefined;
  const due = oneBatchOf(found?.due ?? []);
  if (due.length === 0) {
    const next = found?.beyond ? { chain: found.beyond } : null;
    if (!next && !dryRun) await expireComments(ctx, actor.project);
    return { pieces: 0, bytes: 0, removedRuns: 0, next };
  }
  const plan = dryRun
    ? await planBatch(ctx.db, due, cursor, ctx.now())
    : await ledgerTransaction(ctx, (tx) => carryOut(ctx, tx, actor, due, cursor));
  return { ...totalsOf(plan), next: plan.next };
}
