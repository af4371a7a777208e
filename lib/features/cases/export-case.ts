import { IntentlogError } from "@/lib/core/errors";
import { validate } from "@/lib/core/validate";
import { recordAudit } from "@/lib/features/audit/record-audit";
import { bundleRequest, exportBundle } from "@/lib/features/bundles/export-bundle";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { enterCase, refsOfCase } from "./find-case";
import { getCase } from "./get-case";
import { caseReport } from "./report";

/** A report is kept, so it is worth a longer wait than the page. */
const REPORT_SECONDS = 60;

/** The report, as HTML. It quotes only what the actor may read now. */
export async function reportCase(ctx: Context, actor: Actor, id: string, { quotes = true } = {}): Promise<string> {
  const view = await getCase(ctx, actor, id, { quotes, seconds: REPORT_SECONDS });
  const entry = { action: "report.exported", target: id };
  await ledgerTransaction(ctx, (tx) => recordAudit(ctx, tx, { ...actor, project: view.project }, entry));
  return caseReport(view, { at: ctx.now(), by: actor.name });
}

export const caseBundleRequest = bundleRequest.omit({ refs: true });

/** The case's runs as evidence, with the report beside them. Without content, the report quotes none either. */
export async function bundleCase(
  ctx: Context,
  caller: Actor,
  id: string,
  input: unknown,
): Promise<ReadableStream<Uint8Array>> {
  const actor = await enterCase(ctx.db, caller, id, "runs.read");
  const request = validate(caseBundleRequest, input);
  const refs = await refsOfCase(ctx.db, id);
  if (refs.length === 0) throw new IntentlogError("conflict", "This case has no runs to export.");
  const report = await reportCase(ctx, actor, id, { quotes: request.content });
  return exportBundle(ctx, actor, { ...request, refs }, [
    { name: "report.html", bytes: new TextEncoder().encode(report) },
  ]);
}
