import { type BundledRun, recordLine } from "@/lib/core/bundle/format";
import { type ContentField, contentFields } from "@/lib/core/content/fields";
import type { ContentView } from "@/lib/core/content/ref";
import { type Digest, digestHex, isDigest } from "@/lib/core/crypto";
import { IntentlogError } from "@/lib/core/errors";
import { canonicalRecord, type LedgerRecord } from "@/lib/core/ledger/record";
import { chainLeaves } from "@/lib/core/log/leaf";
import type { Holder } from "@/lib/features/content/holdings";
import { liveBytes } from "@/lib/features/content/live-bytes";
import { contentViewer } from "@/lib/features/content/view-content";
import type { ChainResult } from "@/lib/features/integrity/verify-chain";
import { sealsOf, streamRecords } from "@/lib/features/ledger/read-records";
import { provedLeaves } from "@/lib/features/log/get-proofs";
import { findRun } from "@/lib/features/runs/find-run";
import { findTombstones } from "@/lib/features/tombstones/find-tombstones";
import type { Context } from "@/lib/server/context";
import type { BundleFile } from "@/lib/verifier/bundle-files";
import { jsonFile } from "./pack";

/** About how much of records, or of content, is in memory at once. */
const PART_BYTES = 8 * 1024 * 1024;

function* bySize<Item>(items: readonly Item[], sizeOf: (item: Item) => number): Generator<Item[]> {
  for (let start = 0, end = 0; start < items.length; start = end) {
    for (let size = 0; end < items.length && size < PART_BYTES; end++) size += sizeOf(items[end] as Item);
    yield items.slice(start, end);
  }
}

async function* contentFiles(
  ctx: Context,
  holder: Holder,
  folder: string,
  records: LedgerRecord[],
): AsyncGenerator<BundleFile> {
  const refs = records.flatMap(({ event }) => contentFields(event).map(({ ref }) => ref));
  const distinct = new Map(refs.filter(({ digest }) => isDigest(digest)).map((ref) => [ref.digest, ref]));
  const given = new Set<Digest>();
  for (const group of bySize([...distinct.values()], ({ size }) => size)) {
    const digests = group.map(({ digest }) => digest);
    for (const [digest, bytes] of await liveBytes(ctx, ctx.db, holder, digests)) {
      given.add(digest);
      yield { name: `${folder}/content/${digestHex(digest)}`, bytes };
    }
  }
  const isAbsent = ({ ref }: ContentField): boolean => !given.has(ref.digest);
  const lacking = records.map(({ event }) => event).filter((event) => contentFields(event).some(isAbsent));
  const view = await contentViewer(ctx, ctx.db, holder, lacking);
  const states = lacking
    .flatMap((event) => contentFields(view(event)).filter(isAbsent))
    .map(({ ref }) => ref as ContentView)
    .map(({ digest, state }) => [digest, state === "available" ? "missing" : state]);
  if (states.length > 0) yield jsonFile(`${folder}/absent.json`, Object.fromEntries(states));
}

/** A run as of its newest leaf in the tree of `treeSize` leaves, so that one which is still growing can be proved. */
export async function* runFiles(
  ctx: Context,
  { chain, check }: ChainResult,
  { treeSize, content }: { treeSize: number; content: boolean },
): AsyncGenerator<BundleFile> {
  const { id, project, ref } = chain;
  const [leaves, allSeals, found] = await Promise.all([
    provedLeaves(ctx.db, ref, treeSize),
    sealsOf(ctx.db, id),
    content ? findRun(ctx.db, ref) : undefined,
  ]);
  const [latest] = chainLeaves(leaves.slice(-1));
  const { records, head } = latest?.ref === ref ? latest : chain;
  const seals = allSeals.filter((seal) => seal.records <= records);
  const tombstone = latest?.type === "tombstone" ? ((await findTombstones(ctx.db, [ref])).get(ref) ?? null) : null;
  const { failures } = check;
  const run: BundledRun = { project, ref, records, head: head as Digest, seals, leaves, tombstone, failures };
  yield jsonFile(`runs/${ref}/run.json`, run);
  if (tombstone) return;

  const holder = { chain, state: found?.state ?? null };
  let [parts, count] = [0, 0];
  let prev: Digest | null = null;
  for await (const batch of streamRecords(ctx.db, { id, records })) {
    const lines = batch.map((record) => {
      const line = recordLine(
        record.hash,
        canonicalRecord({ project, ref, records: record.position - 1, head: prev }, record),
      );
      prev = record.hash;
      return { record, line };
    });
    for (const part of bySize(lines, ({ line }) => line.length)) {
      const folder = `runs/${ref}/${String(++parts).padStart(6, "0")}`;
      yield { name: `${folder}/records.jsonl`, bytes: Buffer.from(part.map(({ line }) => line).join("")) };
      if (content)
        yield* contentFiles(
          ctx,
          holder,
          folder,
          part.map(({ record }) => record),
        );
    }
    count += batch.length;
  }
  if (count < records && failures.length === 0) {
    throw new IntentlogError("conflict", `The run ${ref} was removed while it was being exported. Export again.`);
  }
}
