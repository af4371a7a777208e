import { desc, eq } from "drizzle-orm";
import { scores } from "@/db/schema/scores";
import { decodeText } from "@/lib/core/content/encode";
import { PERSON_PREFIX, RUN_SCORED, type ScoreDetails, type ScoreView, SOURCE_GRADER } from "@/lib/core/scores/score";
import { senderNames } from "@/lib/features/access/sender-names";
import { type AuditRecord, entriesAt } from "@/lib/features/audit/read-entries";
import { auditRef, recordAudit } from "@/lib/features/audit/record-audit";
import { liveReferences } from "@/lib/features/content/live-bytes";
import { referencesOf } from "@/lib/features/content/references";
import { type Chain, findChain } from "@/lib/features/ledger/chains";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { contentAccess } from "@/lib/features/reading/content-pass";
import { actingOn, openRun, type Run } from "@/lib/features/runs/find-run";
import { type Actor, senderOf } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";

/** A comment may quote the run, so another's is read as content is: with the role and a reason, and on record. */
async function commentReader(
  ctx: Context,
  actor: Actor,
  run: Run,
  entries: readonly AuditRecord[],
): Promise<(entry: AuditRecord) => ScoreView["comment"]> {
  const isOwn = ({ sender }: AuditRecord): boolean => sender === senderOf(actor);
  const readsOthers =
    entries.some((entry) => entry.event.note && !isOwn(entry)) && (await contentAccess(ctx, actor, run)) === "open";
  if (readsOthers) {
    const entry = { action: "comments.read", target: run.chain.ref };
    await ledgerTransaction(ctx, (tx) => recordAudit(ctx, tx, actingOn(actor, run), entry));
  }
  const chain = (await findChain(ctx.db, auditRef(run.chain.project))) as Chain;
  const notes = await liveReferences(ctx, ctx.db, referencesOf({ chain, state: null }, entries));
  return (entry) => {
    const { note } = entry.event;
    if (!note) return null;
    if (!readsOthers && !isOwn(entry)) return { state: "hidden" };
    const bytes = notes.get(note)?.bytes;
    return bytes ? { state: "available", text: decodeText(bytes), digest: note.digest } : { state: "erased" };
  };
}

function importedScores({ state }: Run): ScoreView[] {
  const common = {
    grader: SOURCE_GRADER,
    version: null,
    steps: [],
    by: null,
    current: true,
    altered: false,
    comment: null,
  };
  return Object.entries(state.scores).map(([name, value]) => ({
    name,
    value,
    kind: "import",
    at: state.lastHeardAt,
    ...common,
  }));
}

/** A run's scores, the latest first. They are read from the audit chain, so that no table can tell another story. */
export async function listScores(ctx: Context, actor: Actor, ref: string): Promise<ScoreView[]> {
  const run = await openRun(ctx.db, actor, ref, "runs.read");
  const rows = await ctx.db.orm
    .select()
    .from(scores)
    .where(eq(scores.chain, run.chain.id))
    .orderBy(desc(scores.position));
  const positions = rows.map(({ position }) => position);
  const entries = [...(await entriesAt(ctx.db, run.chain.project, positions)).values()]
    .filter(({ event }) => event.action === RUN_SCORED && event.target === ref)
    .reverse();
  const senders = entries.map(({ sender }) => sender);
  const names = await senderNames(ctx.db, senders);
  const commentOf = await commentReader(ctx, actor, run, entries);

  const seen = new Set<string>();
  const posted = entries.map((entry): ScoreView => {
    const details = entry.event.details as unknown as ScoreDetails;
    const key = JSON.stringify([details.name, details.grader]);
    const current = !seen.has(key);
    seen.add(key);
    const kind = String(details.grader).startsWith(PERSON_PREFIX) ? "person" : "grader";
    const by = names.get(entry.sender) ?? entry.sender;
    const row = rows.find(({ position }) => position === entry.position);
    const altered = (["name", "grader", "value"] as const).some((field) => row?.[field] !== details[field]);
    return { ...details, kind, by, at: entry.receivedAt, current, altered, comment: commentOf(entry) };
  });
  return [...posted, ...importedScores(run)];
}
