import { and, eq, sql } from "drizzle-orm";
import { arrayOf, type Db, rowSet } from "@/db/database";
import { findings } from "@/db/schema/findings";
import type { Detected } from "@/lib/core/findings/finding";
import { runStanding, SELF_CLEARING } from "@/lib/core/findings/run-standing";
import { effectOf } from "@/lib/core/tool-effect";
import { tracers } from "@/lib/features/origins/tracer";
import type { Run } from "@/lib/features/runs/find-run";
import type { Context } from "@/lib/server/context";
import { dropUnsupported } from "./drop-unsupported";
import { restartHistory } from "./restart-history";
import type { RunReader } from "./run-reader";
import { markDue } from "./scan-queue";
import { clear, findingsOfRuns, otherThan, raise, whileRunsHeld } from "./store-findings";

/** An open run rests this many times as long as its last reading took. */
const REST = 10;

/** A run that has been read to its end. */
export interface Reading {
  run: Run;
  reader: RunReader;
  wasReadBefore: boolean;
}

interface Conclusion extends Reading {
  found: Detected[];
  standing: Detected[];
  changesAtMs: number;
}

/** Only a transcript leaves open whether a tool writes, so only there does a correction count. */
export const isTranscript = ({ state }: Run): boolean => !!state.source && state.source !== "native";

/** Findings about a write that is now taken to be a read. Others outlive the content that showed them. */
async function clearCorrected(ctx: Context, { run: { chain }, reader: { corrections } }: Reading): Promise<void> {
  const tool = sql<string | null>`${findings.facts} ->> 'tool'`;
  const named = await ctx.db.orm.selectDistinct({ tool }).from(findings).where(eq(findings.chain, chain.id));
  const reads = named.flatMap(({ tool }) => (tool && effectOf({ tool }, corrections).effect === "read" ? [tool] : []));
  await clear(
    ctx,
    ctx.db,
    [chain],
    ["untrusted_flow", "duplicate_effect"],
    sql`${tool} = any(${arrayOf(reads, "text")})`,
  );
}

async function conclude(ctx: Context, reading: Reading): Promise<Conclusion> {
  const { run, reader, wasReadBefore } = reading;
  const { effects } = reader.detectors;
  const nowMs = ctx.now().getTime();
  const ofEffects = effects.standing(nowMs, await restartHistory(ctx.db, run, effects.keysInQuestion()));
  const ofRun = runStanding(run.state, nowMs);
  if (isTranscript(run) && wasReadBefore) await clearCorrected(ctx, reading);
  const standing = [...ofRun.found, ...ofEffects.found];
  const changesAtMs = Math.min(ofRun.changesAtMs, ofEffects.changesAtMs);
  return { ...reading, found: [...reader.takeFound(), ...standing], standing, changesAtMs };
}

type Tips = ReadonlyMap<number, number>;

async function dropAllUnsupported(ctx: Context, tx: Db, held: readonly Conclusion[], tips: Tips): Promise<void> {
  const notFound = otherThan(held.map(({ run, found }) => [run.chain, found]));
  const doubted = await tx.orm
    .selectDistinct({ chain: findings.chain })
    .from(findings)
    .where(and(findingsOfRuns(held.map(({ run }) => run.chain)), notFound));
  for (const { run, found } of held) {
    const { id } = run.chain;
    if (doubted.some(({ chain }) => chain === id)) await dropUnsupported(ctx, tx, run, found, tips.get(id) as number);
  }
}

async function noteProgress(tx: Db, held: readonly Conclusion[], tips: Tips, restsUntil: Date): Promise<void> {
  const rows = held.map(({ run: { chain }, reader: { basis }, changesAtMs }) => {
    const byClock = Number.isFinite(changesAtMs) ? new Date(changesAtMs) : null;
    const dueAt = (tips.get(chain.id) as number) > chain.records ? restsUntil : byClock;
    return { chain: chain.id, records: chain.records, basis, dueAt, restsUntil };
  });
  await tx.rows(sql`
    insert into finding_scans (chain, records, basis, due_at, rests_until)
    select * from ${rowSet(rows, 'chain bigint, records int, basis text, "dueAt" timestamptz, "restsUntil" timestamptz')}
    order by chain on conflict (chain) do update set records = excluded.records, basis = excluded.basis,
      due_at = excluded.due_at, rests_until = excluded.rests_until, slow = false, failed = false`);
}

/** Stores what these readings found, in one transaction. With `afresh`, findings that they do not bear out are deleted. */
export async function concludeScans(
  ctx: Context,
  readings: readonly Reading[],
  { startMs, afresh }: { startMs: number; afresh?: boolean },
): Promise<void> {
  const conclusions: Conclusion[] = [];
  for (const reading of readings) conclusions.push(await conclude(ctx, reading));
  const chains = readings.map(({ run }) => run.chain);
  await whileRunsHeld(ctx, chains, async (tx, tips) => {
    const held = conclusions.filter(({ run }) => tips.has(run.chain.id));
    for (const { run, found } of held) await raise(ctx, tx, run.chain, found);
    await clear(ctx, tx, chains, SELF_CLEARING, otherThan(held.map(({ run, standing }) => [run.chain, standing])));
    if (afresh) await dropAllUnsupported(ctx, tx, held, tips);
    const restMs = ((performance.now() - startMs) * REST) / readings.length;
    await noteProgress(tx, held, tips, new Date(ctx.now().getTime() + restMs));
  });
  const refs = readings.flatMap(({ run }) => run.state.ancestors);
  if (refs.length > 0) {
    const ancestors = sql`select id from chains where ref = any(${arrayOf(refs, "text")})`;
    const doubting = sql`select chain from findings where kind = 'effect_in_doubt' and cleared_at is null`;
    await markDue(ctx, ctx.db, sql`${doubting} and chain in (${ancestors})`);
  }
  for (const { run } of readings) if (run.state.sealed) tracers(ctx).forget(run.chain.id);
}
