import { desc, eq, sql } from "drizzle-orm";
import { arrayOf, type Db } from "@/db/database";
import { scores } from "@/db/schema/scores";
import { digestOf } from "@/lib/core/crypto";
import { IntentlogError } from "@/lib/core/errors";
import { canonicalJson } from "@/lib/core/json/canonical";
import { LIMITS } from "@/lib/core/limits";
import { RUN_SCORED, type ScoreDetails, scoreRequest } from "@/lib/core/scores/score";
import { plural } from "@/lib/core/text";
import { validate } from "@/lib/core/validate";
import { entriesAt } from "@/lib/features/audit/read-entries";
import { lockChains } from "@/lib/features/ledger/chains";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { loadIntakes } from "@/lib/features/retention/intake";
import { recordDecision } from "@/lib/features/retention/record-decision";
import { actingOn, openRun, type Run } from "@/lib/features/runs/find-run";
import { type Actor, senderOf } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";

function refuse(path: string, message: string): never {
  throw new IntentlogError("invalid_request", `${path}: ${message}`, { issues: [{ path, message }] });
}

function readRequest(actor: Actor, input: unknown): { details: ScoreDetails; comment?: string } {
  const { name, value, grader, version, steps, comment } = validate(scoreRequest, input);
  if (!grader && actor.kind !== "user") refuse("grader", "must name the program that grades");
  if (grader && !version) refuse("version", "must give the grader's version");
  const cited = [...new Set(steps)].sort((a, b) => a - b);
  const details = { name, value, grader: grader ?? senderOf(actor), version: version ?? null, steps: cited };
  return { details, comment: comment || undefined };
}

async function requireSteps(db: Db, { chain }: Run, steps: readonly number[]): Promise<void> {
  const [absent] = await db.rows<{ cited: number }>(sql`select cited from unnest(${arrayOf(steps, "int")}) cited
    where not exists (select from records where chain = ${chain.id} and step = cited offset 0) limit 1`);
  if (absent) refuse("steps", `this run has no step ${absent.cited}`);
}

/** A grader may read a run before its erasure and answer after it, when nothing would erase its comment any more. */
async function unlessErased(ctx: Context, tx: Db, run: Run, comment: string): Promise<string | undefined> {
  const intake = (await loadIntakes(ctx, tx, [run], [])).get(run.chain.ref);
  const words = { digest: digestOf(comment, sha256), size: Buffer.byteLength(comment) };
  return intake?.withhold(words, { contentClass: "audit", tool: null, earlierTools: [] }) ? undefined : comment;
}

/** Whether the grader's present score says just this, as when it reads the feed again after a crash. */
async function isRepeat(
  tx: Db,
  { chain }: Run,
  details: ScoreDetails,
  comments: (string | undefined)[],
): Promise<boolean> {
  const given = await tx.orm.select().from(scores).where(eq(scores.chain, chain.id)).orderBy(desc(scores.position));
  const latest = given.find(({ name, grader }) => name === details.name && grader === details.grader);
  const entry = latest && (await entriesAt(tx, chain.project, [latest.position])).get(latest.position);
  const said = entry && canonicalJson([entry.event.details, entry.event.note?.digest ?? null]);
  if (comments.some((text) => said === canonicalJson([details, text ? digestOf(text, sha256) : null]))) return true;
  if (given.length < LIMITS.scoresPerRun) return false;
  throw new IntentlogError("too_large", `This run already has ${plural(LIMITS.scoresPerRun, "score")}.`);
}

/** Scores a run. A grader's later score of the same name takes the place of its earlier one, which stays on record. */
export async function postScore(
  ctx: Context,
  actor: Actor,
  ref: string,
  input: unknown,
): Promise<ScoreDetails & { created: boolean }> {
  const { chain } = await openRun(ctx.db, actor, ref, "runs.grade");
  const { details, comment } = readRequest(actor, input);
  return ledgerTransaction(ctx, async (tx) => {
    // The run may have been removed while this waited for its lock.
    await lockChains(tx, [chain]);
    const run = await openRun(tx, actor, ref, "runs.grade");
    await requireSteps(tx, run, details.steps);
    const note = comment && (await unlessErased(ctx, tx, run, comment));
    if (await isRepeat(tx, run, details, [comment, note])) return { ...details, created: false };
    const entry = { action: RUN_SCORED, target: ref, details: { ...details }, note };
    const position = await recordDecision(ctx, tx, actingOn(actor, run), entry);
    const { name, value, grader } = details;
    await tx.orm.insert(scores).values({ project: chain.project, position, chain: chain.id, name, value, grader });
    return { ...details, created: true };
  });
}
