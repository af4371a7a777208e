import { inArray, type SQL } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import { isRecordOf } from "@/lib/core/ledger/record";
import { partsOf } from "@/lib/core/parts";
import { foldStep } from "@/lib/core/run/step";
import { matcherOf } from "@/lib/core/search/readings";
import type { TextSighting } from "@/lib/core/search/views";
import type { StoredRecord } from "@/lib/features/ledger/record-row";
import { selectRuns } from "@/lib/features/runs/find-run";
import { readable } from "@/lib/features/timeline/readable";
import { effectCorrections } from "@/lib/features/tools/corrections";
import type { Context } from "@/lib/server/context";
import { candidatesFrom } from "./candidates";
import { placesIn, withTexts } from "./read-stretches";

const RECORDS_AT_ONCE = 1_500;

/** The next record to read. Runs are read from the newest down. */
export type ScanPoint = [chain: number, position: number];

export const SCAN_START: ScanPoint = [10 ** 15 - 1, 1];

export interface Scan {
  project: string;
  /** True of the rows of `runs` to look in. */
  among: SQL;
  text: string;
  from: ScanPoint;
  limit: number;
  deadlineMs: number;
}

interface Progress {
  matches: { record: StoredRecord; fields: string[] }[];
  next: ScanPoint;
}

/** Checks each candidate against live bytes, and reports after every short piece of work. */
async function* readOn(ctx: Context, { among, text, from: [first, position] }: Scan): AsyncGenerator<Progress> {
  const holdsText = matcherOf(text);
  for (let from: number | null = first; from !== null; ) {
    const { stretches, lowest } = await candidatesFrom(ctx.db, among, text, from);
    const unread = stretches
      .map((stretch) => (stretch.chain === first ? { ...stretch, start: Math.max(stretch.start, position) } : stretch))
      .filter(({ start, end }) => start <= end);
    const ends = new Map(unread.map(({ chain, end }) => [chain, end]));
    for (const part of partsOf(unread, RECORDS_AT_ONCE, ({ start, end }) => end - start + 1)) {
      const found = await selectRuns(
        ctx.db,
        inArray(
          runs.chain,
          part.map(({ chain }) => chain),
        ),
      );
      const holders = new Map(found.map((run) => [run.chain.id, run]));
      const all = await placesIn(
        ctx.db,
        part.filter(({ chain }) => holders.has(chain)),
      );
      for await (const { places, texts } of withTexts(ctx, ctx.db, holders, all)) {
        const holding = new Set([...texts].filter(([, content]) => holdsText(content)).map(([ref]) => ref));
        const matches = places.flatMap(({ record, fields }) => {
          const matched = fields.filter(({ ref }) => holding.has(ref));
          return matched.length > 0 ? [{ record, fields: matched.map(({ field }) => field) }] : [];
        });
        const last = places.at(-1)?.record as StoredRecord;
        yield {
          matches,
          next: last.position === ends.get(last.chain) ? [last.chain - 1, 1] : [last.chain, last.position + 1],
        };
      }
    }
    from = lowest && lowest - 1;
    if (from !== null) yield { matches: [], next: [from, 1] };
  }
}

function sight(
  earlier: TextSighting | undefined,
  record: StoredRecord,
  fields: string[],
  isWrite: boolean,
): TextSighting {
  const { position, receivedAt, event } = record;
  const step = "step" in event ? event.step : null;
  const field = fields.includes("args") ? "args" : (fields[0] as string);
  const first = earlier && (earlier.step !== null || step === null) ? earlier : { step, position, field };
  const actedAtStep = earlier?.actedAtStep ?? (isWrite && field === "args" ? step : null);
  const firstSeen = earlier?.firstSeen ?? receivedAt;
  return { ...first, firstSeen, lastSeen: receivedAt, actedAtStep, use: actedAtStep === null ? "read" : "acted" };
}

/** Up to `limit` runs whose live content holds the text, by chain id. `next` is null once every run has been read. */
export async function scanContent(
  ctx: Context,
  scan: Scan,
): Promise<{ found: Map<number, TextSighting>; next: ScanPoint | null }> {
  const corrections = await effectCorrections(ctx.db, scan.project);
  const found = new Map<number, TextSighting>();
  let stop: ScanPoint | undefined;
  for await (const { matches, next } of readOn(ctx, scan)) {
    // Stopping one piece late tells a search that has more to read from one that has just finished.
    if (stop) {
      const cutShort = found.get(stop[0]);
      if (cutShort?.use === "read") cutShort.use = "unknown";
      return { found, next: cutShort ? [stop[0] - 1, 1] : stop };
    }
    for (const { record, fields } of matches) {
      if (found.size === scan.limit && !found.has(record.chain))
        return { found, next: [record.chain, record.position] };
      const call = fields.includes("args") ? readable(record) : undefined;
      const isWrite =
        !!call && isRecordOf(call, "step", "step.denied") && foldStep(call, [], corrections).effect === "write";
      found.set(record.chain, sight(found.get(record.chain), record, fields, isWrite));
    }
    if (performance.now() > scan.deadlineMs) stop = next;
  }
  return { found, next: null };
}
