import { z } from "zod";
import { BUNDLE_FORMAT, type BundleHeader } from "@/lib/core/bundle/format";
import { IntentlogError } from "@/lib/core/errors";
import { reasonText } from "@/lib/core/events/fields";
import { formatBytes, LIMITS } from "@/lib/core/limits";
import { validate } from "@/lib/core/validate";
import { recordAudit } from "@/lib/features/audit/record-audit";
import { batchesOf } from "@/lib/features/integrity/chain-batches";
import { checkChains } from "@/lib/features/integrity/check-run";
import type { ChainResult } from "@/lib/features/integrity/verify-chain";
import { placedFailures } from "@/lib/features/integrity/verify-store";
import type { Chain } from "@/lib/features/ledger/chains";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { requireSound } from "@/lib/features/log/extend-log";
import { bringLogUpToDate } from "@/lib/features/log/keep-log";
import { readLog } from "@/lib/features/log/read-log";
import { openChain } from "@/lib/features/runs/open-chain";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import type { BundleFile } from "@/lib/verifier/bundle-files";
import { jsonFile, packSigned } from "./pack";
import { runFiles } from "./run-files";

export const bundleRequest = z.strictObject({
  refs: z.array(z.string()).min(1).max(LIMITS.bundleRuns),
  content: z
    .boolean()
    .default(false)
    .describe("Also the bytes that the runs still hold. It needs the right to read them"),
  reason: reasonText.optional().describe("For the access log. A person who exports content must give one"),
  includeBroken: z.boolean().default(false).describe("Export a broken run, marked as such, instead of refusing"),
});

/** They go under `files/`. A name must be safe to unpack anywhere. */
const extraFiles = z.array(
  z.object({
    name: z.string().regex(/^\w[\w.-]{0,79}$/),
    bytes: z
      .custom<Uint8Array>()
      .refine(
        ({ length }) => length <= LIMITS.bundleFileBytes,
        `must be at most ${formatBytes(LIMITS.bundleFileBytes)}`,
      ),
  }),
);

async function verifyFirst(ctx: Context, chains: readonly Chain[], includeBroken: boolean): Promise<ChainResult[]> {
  const results: ChainResult[] = [];
  for (const ids of batchesOf(chains)) results.push(...(await checkChains(ctx, ids)).results);
  const failures = results.flatMap(placedFailures).slice(0, 100);
  const [first] = failures;
  if (!first || includeBroken) return results;
  const advice = "To export it as it is, marked as broken, include broken runs.";
  throw new IntentlogError("evidence_broken", `The run ${first.ref} is broken. ${first.message} ${advice}`, {
    failures,
  });
}

/** Verifies the runs, audits the export, and gives the bundle as a stream. Every refusal comes before its first byte. */
export async function exportBundle(
  ctx: Context,
  actor: Actor,
  input: unknown,
  extras: readonly BundleFile[] = [],
): Promise<ReadableStream<Uint8Array>> {
  authorise(actor, "runs.read");
  const { content, reason, includeBroken, ...request } = validate(bundleRequest, input);
  validate(extraFiles, extras);
  const refs = [...new Set(request.refs)];
  const chains: Chain[] = [];
  for (const ref of refs) chains.push(await openChain(ctx.db, actor, ref, content ? "content.read" : "runs.read"));
  if (content && actor.kind === "user" && !reason) {
    throw new IntentlogError("reason_required", "Say why you need to export these runs' content.");
  }

  await bringLogUpToDate(
    ctx,
    chains.map(({ id }) => id),
  );
  const log = await readLog(ctx, ctx.db);
  requireSound(log);
  const results = await verifyFirst(ctx, chains, includeBroken);
  await ledgerTransaction(ctx, async (tx) => {
    for (const project of [...new Set(chains.map(({ project }) => project))].sort()) {
      const entries = chains
        .filter((chain) => chain.project === project)
        .map(({ ref }) => ({ action: "bundle.exported", target: ref, details: { content }, note: reason }));
      await recordAudit(ctx, tx, { ...actor, project }, ...entries);
    }
  });

  const header: BundleHeader = {
    format: BUNDLE_FORMAT,
    exportedAt: ctx.now().toISOString(),
    content,
    refs,
    keyStatements: ctx.keys.statements,
    treeHead: log.note as string,
  };
  async function* files(): AsyncGenerator<BundleFile> {
    yield jsonFile("bundle.json", header);
    for (const result of results) yield* runFiles(ctx, result, { treeSize: log.size, content });
    for (const { name, bytes } of extras) yield { name: `files/${name}`, bytes };
  }
  return packSigned(ctx, files());
}
