import { z } from "zod";
import { serverEventId } from "@/lib/core/append/server-event-id";
import { name, reasonText } from "@/lib/core/events/fields";
import { takeContent } from "@/lib/core/events/prepare";
import { LIMITS } from "@/lib/core/limits";
import { isUsableState } from "@/lib/core/run/usable-state";
import { validate } from "@/lib/core/validate";
import { appendToRun } from "@/lib/features/append/append-locked";
import { recordAudit } from "@/lib/features/audit/record-audit";
import { preparerFor } from "@/lib/features/content/preparer";
import { lockChains } from "@/lib/features/ledger/chains";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { actingOn, findRun, openRun, type Run } from "@/lib/features/runs/find-run";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";

export const haltRequest = z.strictObject({ refs: z.array(name).min(1).max(LIMITS.pageSize), reason: reasonText });

export interface HaltReport {
  halted: string[];
  /** Runs that had ended, or were imported, and so have no next step. */
  ended: string[];
  /** Runs whose summary is damaged. They take no step and no halt until a rebuild. */
  damaged?: string[];
}

/** Gives the ref of the run that was halted. A run that has been restarted hands the halt on to its successor. */
async function halt(ctx: Context, actor: Actor, { chain }: Run, reason: string): Promise<string | undefined> {
  const outcome = await ledgerTransaction(ctx, async (tx) => {
    await lockChains(tx, [chain]);
    const run = await findRun(tx, chain.ref);
    if (run?.state.successor) return findRun(tx, run.state.successor);
    if (!run || run.state.termination || run.state.source) return undefined;
    const preparer = preparerFor(ctx, chain.project);
    const note = takeContent({ text: reason }, preparer);
    const id = serverEventId(`halt:${run.chain.records + 1}`);
    await appendToRun(ctx, tx, actor, run, [{ type: "run.halted", id, note }], preparer.bodies);
    await recordAudit(ctx, tx, actingOn(actor, run), { action: "run.halted", target: chain.ref });
    return chain.ref;
  });
  return typeof outcome === "object" ? halt(ctx, actor, outcome, reason) : outcome;
}

/** Stops runs: each one's next step is refused, and only an approved resume lets it go on. */
export async function haltRuns(ctx: Context, actor: Actor, input: unknown): Promise<HaltReport> {
  authorise(actor, "incidents.respond");
  const { refs, reason } = validate(haltRequest, input);
  const runs: Run[] = [];
  for (const ref of new Set(refs)) runs.push(await openRun(ctx.db, actor, ref, "incidents.respond"));

  const report: HaltReport = { halted: [], ended: [] };
  const damaged = runs.filter(({ row }) => !isUsableState(row.state));
  for (const run of runs.filter((one) => !damaged.includes(one))) {
    const halted = await halt(ctx, actor, run, reason);
    if (!halted) report.ended.push(run.chain.ref);
    else if (!report.halted.includes(halted)) report.halted.push(halted);
  }
  return damaged.length > 0 ? { ...report, damaged: damaged.map(({ chain }) => chain.ref) } : report;
}
