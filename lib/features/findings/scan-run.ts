import { eq, sql } from "drizzle-orm";
import { arrayOf } from "@/db/database";
import { findingScans, findings } from "@/db/schema/findings";
import { runs } from "@/db/schema/runs";
import type { Detected } from "@/lib/core/findings/finding";
import { runStanding, SELF_CLEARING } from "@/lib/core/findings/run-standing";
import { type Effect, effectOf } from "@/lib/core/tool-effect";
import { RunMemory } from "@/lib/features/origins/run-memory";
import { tracers } from "@/lib/features/origins/tracer";
import { type Run, selectRuns } from "@/lib/features/runs/find-run";
import { effectCorrections } from "@/lib/features/tools/corrections";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import { dropUnsupported } from "./drop-unsupported";
import { restartHistory } from "./restart-history";
import { RunReader } from "./run-reader";
import { markDue } from "./scan-queue";
import { clear, otherThan, raise, whileRunHeld } from "./store-findings";

const RECORDS_REMEMBERED = 500_000;
/** An open run rests this many times as long as its last reading took. */
const REST = 10;

export const readers = (ctx: Context): RunMemory<RunReader> =>
  ctx.shared("finding-readers", () => new RunMemory<RunReader>(RECORDS_REMEMBERED));

/** Only a transcript leaves open whether a tool writes, so only there does a correction count. */
async function correctionsFor(ctx: Context, { state, chain }: Run): Promise<Map<string, Effect>> {
  return state.source && state.source !== "native" ? effectCorrections(ctx.db, chain.project) : new Map();
}

async function standingOf(ctx: Context, run: Run, reader: RunReader): Promise<[Detected[], changesAtMs: number]> {
  const { effects } = reader.detectors;
  const nowMs = ctx.now().getTime();
  const ofEffects = effects.standing(nowMs, await restartHistory(ctx.db, run, effects.keysInQuestion()));
  const ofRun = runStanding(run.state, nowMs);
  return [[...ofRun.found, ...ofEffects.found], Math.min(ofRun.changesAtMs, ofEffects.changesAtMs)];
}

/** Findings about a write that is now taken to be a read. Others outlive the content that showed them. */
async function clearCorrected(ctx: Context, { chain }: Run, corrections: Map<string, Effect>): Promise<void> {
  const tool = sql<string | null>`${findings.facts} ->> 'tool'`;
  const named = await ctx.db.orm.selectDistinct({ tool }).from(findings).where(eq(findings.chain, chain.id));
  const reads = named.flatMap(({ tool }) => (tool && effectOf({ tool }, corrections).effect === "read" ? [tool] : []));
  await clear(
    ctx,
    ctx.db,
    chain,
    ["untrusted_flow", "duplicate_effect"],
    sql`${tool} = any(${arrayOf(reads, "text")})`,
  );
}

export interface ScanOptions {
  deadlineMs?: number;
  /** Reads the run from its start, and deletes the findings that it does not bear out. */
  afresh?: boolean;
}

async function scan(
  ctx: Context,
  run: Run,
  known: RunReader | undefined,
  { deadlineMs = Number.POSITIVE_INFINITY, afresh }: ScanOptions,
): Promise<Scanned> {
  const { chain, state } = run;
  const startMs = performance.now();
  const [last] = await ctx.db.orm.select().from(findingScans).where(eq(findingScans.chain, chain.id));
  const corrections = await correctionsFor(ctx, run);
  const basis = sha256(JSON.stringify([last?.generation ?? 0, [...corrections].sort()])).slice(0, 16);
  const readTo = last?.basis === basis && !afresh ? last.records : 0;
  // A restart can settle this run's doubts without adding a record to it.
  const isDue = (last?.dueAt && last.dueAt <= ctx.now()) || state.successor !== null || last?.failed;
  if (readTo === chain.records && !isDue) return [known, true];

  const reader = known?.basis === basis && !afresh ? known : new RunReader(chain.ref, basis, corrections);
  if (!(await reader.read(ctx, run, readTo, deadlineMs))) return [reader, false];
  const [standing, changesAtMs] = await standingOf(ctx, run, reader);
  if (state.source && state.source !== "native" && last?.records) await clearCorrected(ctx, run, corrections);

  await whileRunHeld(ctx, chain, async (tx, records) => {
    const found = [...reader.takeFound(), ...standing];
    await raise(ctx, tx, chain, found);
    await clear(ctx, tx, chain, SELF_CLEARING, otherThan(chain, standing));
    if (afresh) await dropUnsupported(ctx, tx, run, found, records);
    const restsUntil = new Date(ctx.now().getTime() + (performance.now() - startMs) * REST);
    const byClock = Number.isFinite(changesAtMs) ? new Date(changesAtMs) : null;
    const dueAt = records > chain.records ? restsUntil : byClock;
    const progress = { records: chain.records, basis, dueAt, restsUntil, slow: false, failed: false };
    await tx.orm
      .insert(findingScans)
      .values({ chain: chain.id, ...progress })
      .onConflictDoUpdate({ target: findingScans.chain, set: progress });
  });
  if (state.ancestors.length > 0) {
    const ancestors = sql`select id from chains where ref = any(${arrayOf(state.ancestors, "text")})`;
    const doubting = sql`select chain from findings where kind = 'effect_in_doubt' and cleared_at is null`;
    await markDue(ctx, ctx.db, sql`${doubting} and chain in (${ancestors})`);
  }
  if (state.sealed) tracers(ctx).forget(chain.id);
  return [state.sealed ? undefined : reader, true];
}

type Scanned = [remembered: RunReader | undefined, finished: boolean];

/** Brings a run's findings up to date, and says whether it did so by the deadline. If not, the next call goes on. */
export function scanRun(ctx: Context, chain: number, options: ScanOptions = {}): Promise<boolean> {
  return readers(ctx).use(chain, async (known): Promise<Scanned> => {
    const [run] = await selectRuns(ctx.db, eq(runs.chain, chain));
    if (run) return scan(ctx, run, known, options);
    await ctx.db.orm.delete(findingScans).where(eq(findingScans.chain, chain));
    return [undefined, true];
  });
}
