import { decodeText } from "@/lib/core/content/encode";
import type { LedgerRecord } from "@/lib/core/ledger/record";
import { tracedContent } from "@/lib/core/origins/sources";
import { partsOf } from "@/lib/core/parts";
import { liveReferences } from "@/lib/features/content/live-bytes";
import { referencesOf } from "@/lib/features/content/references";
import type { Run } from "@/lib/features/runs/find-run";
import type { Context } from "@/lib/server/context";

const BYTES_AT_ONCE = 256 * 1024;

export const tracedBytes = (record: LedgerRecord): number => tracedContent(record)?.size ?? 0;

/** Cuts records into groups whose traced content is small enough to fetch and read in one go. */
export const inGroups = <Item extends LedgerRecord>(records: readonly Item[]): Generator<Item[]> =>
  partsOf(records, BYTES_AT_ONCE, tracedBytes);

interface Texts {
  /** The traced content of each record that is still live, by position. */
  texts: Map<number, string>;
  /** When the first of it expires. */
  untilMs: number;
}

/** For some records of each of several runs of one project. */
export async function readTextsAcross(
  ctx: Context,
  wanted: readonly { run: Run; records: readonly LedgerRecord[] }[],
): Promise<Texts[]> {
  const ofRuns = wanted.map(({ run, records }) =>
    referencesOf(run, records).filter(({ ref, record }) => ref === tracedContent(record)),
  );
  const live = await liveReferences(ctx, ctx.db, ofRuns.flat());
  return ofRuns.map((traced) => {
    const texts = new Map<number, string>();
    let untilMs = Number.POSITIVE_INFINITY;
    for (const { ref, record } of traced) {
      const found = live.get(ref);
      if (!found) continue;
      texts.set(record.position, decodeText(found.bytes));
      untilMs = Math.min(untilMs, found.untilMs);
    }
    return { texts, untilMs };
  });
}

export const readTexts = async (ctx: Context, run: Run, records: readonly LedgerRecord[]): Promise<Texts> =>
  (await readTextsAcross(ctx, [{ run, records }]))[0] as Texts;
