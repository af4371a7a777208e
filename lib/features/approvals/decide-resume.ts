import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/database";
import { users } from "@/db/schema/sign-in";
import { IntentlogError } from "@/lib/core/errors";
import { reasonText } from "@/lib/core/events/fields";
import { identityHash, takeContent } from "@/lib/core/events/prepare";
import { type Decider, whyNot } from "@/lib/core/resume/request";
import { validate } from "@/lib/core/validate";
import { appendToRun } from "@/lib/features/append/append-locked";
import { recordAudit } from "@/lib/features/audit/record-audit";
import { preparerFor } from "@/lib/features/content/preparer";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { nextEventId, pickRequest, runOfRequest, statesIn } from "@/lib/features/resumes/find-request";
import { Lineage } from "@/lib/features/resumes/lineage";
import { recheck } from "@/lib/features/resumes/recheck";
import { actingOn } from "@/lib/features/runs/find-run";
import { type Actor, senderOf } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";

const decisionRequest = z.object({ decision: z.enum(["approved", "rejected"]), reason: reasonText });

/** A person is a run's principal if it, or a run that it restarts, names their email address or their id. */
export async function deciderOf(ctx: Context, db: Db, actor: Actor, lineage: Lineage): Promise<Decider> {
  const [user] = await db.orm.select({ email: users.email }).from(users).where(eq(users.id, actor.id));
  const preparer = preparerFor(ctx, lineage.run.chain.project);
  const names = user ? [user.email, actor.id].flatMap((name) => [name, `user:${name}`, `mailto:${name}`]) : [];
  const hashes = new Set(names.map((name) => identityHash(name, preparer)));
  return {
    sender: senderOf(actor),
    isPrincipal: lineage.all.some(({ principal }) => principal && hashes.has(principal)),
  };
}

/** Approves or rejects. An approval covers the checkpoint and the reasons that its request shows, and nothing later. */
export async function decideResume(ctx: Context, actor: Actor, id: string, input: unknown): Promise<void> {
  const run = await runOfRequest(ctx, actor, id, "resumes.decide");
  const { decision, reason } = validate(decisionRequest, input);
  const approves = decision === "approved";
  const lineage = await Lineage.read(ctx, run, { verify: approves });
  const decider = await deciderOf(ctx, ctx.db, actor, lineage);

  const voided = await ledgerTransaction(ctx, async (tx) => {
    await lineage.lock(tx);
    const request = pickRequest(run, statesIn(ctx, lineage.run, lineage.history.resumes), id);
    const refusal = whyNot(approves ? "approve" : "reject", request, decider);
    if (refusal) throw new IntentlogError("conflict", refusal);
    const now = approves ? await recheck(ctx, tx, actor, lineage, request) : undefined;
    if (now instanceof Error) return now;

    const preparer = preparerFor(ctx, run.chain.project);
    const note = takeContent({ text: reason }, preparer);
    const decided = {
      type: "resume.decided",
      id: nextEventId(lineage.run, "decision"),
      request: request.record.event.id,
      decision,
      note,
    } as const;
    await appendToRun(ctx, tx, actor, run, [decided], preparer.bodies);
    await recordAudit(ctx, tx, actingOn(actor, run), {
      action: `resume.${decision}`,
      target: run.chain.ref,
      details: { request: id },
    });
    return undefined;
  });
  if (voided) throw voided;
}
