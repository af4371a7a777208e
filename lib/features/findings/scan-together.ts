import { setImmediate as yieldToRequests } from "node:timers/promises";
import { inArray } from "drizzle-orm";
import { findingScans } from "@/db/schema/findings";
import { runs } from "@/db/schema/runs";
import type { LedgerRecord } from "@/lib/core/ledger/record";
import { partsOf } from "@/lib/core/parts";
import { recordsOfStretches } from "@/lib/features/ledger/look-up-records";
import { RECORDS_AT_ONCE } from "@/lib/features/ledger/read-records";
import { readTextsAcross, tracedBytes } from "@/lib/features/origins/read-texts";
import { selectRuns } from "@/lib/features/runs/find-run";
import { effectCorrections } from "@/lib/features/tools/corrections";
import type { Context } from "@/lib/server/context";
import { concludeScans, isTranscript, type Reading } from "./conclude-scans";
import { RunReader } from "./run-reader";
import { basisOf, readers } from "./scan-run";

const BYTES_AT_ONCE = 1024 * 1024;

interface Loaded extends Reading {
  all: LedgerRecord[];
  /** Those whose content is needed: as far as the last write. */
  records: LedgerRecord[];
}

const bytesOf = ({ records }: Loaded): number => records.reduce((sum, record) => sum + tracedBytes(record), 0);

/** The first of these runs that are short, ended and of one project, and that have to be read from their start. */
async function nextReadings(ctx: Context, chains: number[], afresh: boolean): Promise<Reading[]> {
  const scans = await ctx.db.orm.select().from(findingScans).where(inArray(findingScans.chain, chains));
  const lastScans = new Map(scans.map((scan) => [scan.chain, scan]));
  const fit = (await selectRuns(ctx.db, inArray(runs.chain, chains)))
    .filter(({ chain, state }) => state.sealed && chain.records <= RECORDS_AT_ONCE)
    .filter(({ chain: { id } }) => !lastScans.get(id)?.failed && (afresh || !lastScans.get(id)?.records))
    .sort((a, b) => chains.indexOf(a.chain.id) - chains.indexOf(b.chain.id));
  const project = fit[0]?.chain.project as string;
  const ofProject = fit.filter(({ chain }) => chain.project === project);
  const [taken = []] = partsOf(ofProject, RECORDS_AT_ONCE, ({ chain }) => chain.records);
  const corrected = taken.some(isTranscript) ? await effectCorrections(ctx.db, project) : new Map();
  return taken.map((run) => {
    const last = lastScans.get(run.chain.id);
    const corrections = isTranscript(run) ? corrected : new Map();
    const reader = new RunReader(run.chain.ref, basisOf(last?.generation ?? 0, corrections), corrections);
    return { run, reader, wasReadBefore: !!last?.records };
  });
}

async function load(ctx: Context, readings: readonly Reading[]): Promise<Loaded[]> {
  const stretches = readings.map(({ run: { chain } }) => ({ chain: chain.id, start: 1, end: chain.records }));
  const stored = await recordsOfStretches(ctx.db, stretches);
  return readings.map((reading) => {
    const all = stored.filter(({ chain }) => chain === reading.run.chain.id);
    const lastWrite = reading.reader.writesAmong(all).at(-1)?.position ?? 0;
    return { ...reading, all, records: all.filter(({ position }) => position <= lastWrite) };
  });
}

/**
 * Scans one batch of these runs with the queries that one run would take. Gives the runs that it scanned, and those
 * that proved to have too much content for it. If it gives neither, the rest have to be scanned one by one.
 */
export async function scanTogether(
  ctx: Context,
  chains: number[],
  afresh: boolean,
): Promise<{ scanned: number[]; large: number[] }> {
  const startMs = performance.now();
  const readings = await nextReadings(ctx, chains, afresh);
  if (readings.length === 0) return { scanned: [], large: [] };
  const loaded = await load(ctx, readings);
  const small = loaded.filter((one) => bytesOf(one) <= BYTES_AT_ONCE);
  const [batch = []] = partsOf(small, BYTES_AT_ONCE, bytesOf);
  const read = await readTextsAcross(ctx, batch);
  for (const [index, { run, reader, all }] of batch.entries()) {
    await reader.readLoaded(run, all, read[index]?.texts ?? new Map());
    readers(ctx).forget(run.chain.id);
    await yieldToRequests();
  }
  if (batch.length > 0) await concludeScans(ctx, batch, { startMs, afresh });
  const idsOf = (some: Loaded[]): number[] => some.map(({ run }) => run.chain.id);
  return { scanned: idsOf(batch), large: idsOf(loaded.filter((one) => !small.includes(one))) };
}
