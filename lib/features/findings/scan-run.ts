import { eq } from "drizzle-orm";
import { findingScans } from "@/db/schema/findings";
import { runs } from "@/db/schema/runs";
import type { Effect } from "@/lib/core/tool-effect";
import { RunMemory } from "@/lib/features/origins/run-memory";
import { type Run, selectRuns } from "@/lib/features/runs/find-run";
import { effectCorrections } from "@/lib/features/tools/corrections";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import { concludeScans, isTranscript } from "./conclude-scans";
import { RunReader } from "./run-reader";

const RECORDS_REMEMBERED = 500_000;

export const readers = (ctx: Context): RunMemory<RunReader> =>
  ctx.shared("finding-readers", () => new RunMemory<RunReader>(RECORDS_REMEMBERED));

/** What a reading depends on beside the records. Once it changes, the run is read from its start. */
export const basisOf = (generation: number, corrections: ReadonlyMap<string, Effect>): string =>
  sha256(JSON.stringify([generation, [...corrections].sort()])).slice(0, 16);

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
  const corrections = isTranscript(run) ? await effectCorrections(ctx.db, chain.project) : new Map();
  const basis = basisOf(last?.generation ?? 0, corrections);
  const readTo = last?.basis === basis && !afresh ? last.records : 0;
  // A restart can settle this run's doubts without adding a record to it.
  const isDue = (last?.dueAt && last.dueAt <= ctx.now()) || state.successor !== null || last?.failed;
  if (readTo === chain.records && !isDue) return [known, true];

  const reader = known?.basis === basis && !afresh ? known : new RunReader(chain.ref, basis, corrections);
  if (!(await reader.read(ctx, run, readTo, deadlineMs))) return [reader, false];
  await concludeScans(ctx, [{ run, reader, wasReadBefore: !!last?.records }], { startMs, afresh });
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
