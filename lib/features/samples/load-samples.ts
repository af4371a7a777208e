import { and, eq } from "drizzle-orm";
import { lockUntilCommit } from "@/db/database";
import { members } from "@/db/schema/access";
import { projects } from "@/db/schema/projects";
import { IntentlogError } from "@/lib/core/errors";
import { chainRef } from "@/lib/core/ledger/record";
import { recordAudit } from "@/lib/features/audit/record-audit";
import { withdrawConstraint } from "@/lib/features/constraints/change-constraint";
import { recordEvents } from "@/lib/features/ingest/record-events";
import { findChain } from "@/lib/features/ledger/chains";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { storeProject } from "@/lib/features/projects/create-project";
import { claimResume } from "@/lib/features/resumes/claim-resume";
import { requestResume } from "@/lib/features/resumes/request-resume";
import { type Actor, authorise, serverActor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import { loadCatalog } from "./load-catalog";
import { SAMPLES } from "./runs/all";
import { type Sample, Script } from "./script";

const SAMPLE_PROJECT = {
  projectName: "Samples",
  contentDays: 365,
  recordDays: 730,
  rationale: "Made-up runs that show what intentlog records. They hold no real data.",
  isSample: true,
};

type SampleProject = { id: string; createdAt: Date };

function sampleProjectOf(ctx: Context, actor: Actor): Promise<SampleProject> {
  return ledgerTransaction(ctx, async (tx) => {
    const find = (): Promise<SampleProject[]> =>
      tx.orm
        .select({ id: projects.id, createdAt: projects.createdAt })
        .from(projects)
        .innerJoin(members, eq(members.project, projects.id))
        .where(and(eq(projects.isSample, true), eq(members.userId, actor.id)));
    await lockUntilCommit(tx, "samples");
    if ((await find()).length === 0) {
      const founder = await storeProject(ctx, tx, actor, actor, SAMPLE_PROJECT);
      await recordAudit(ctx, tx, founder, { action: "samples.loaded", details: { times: "set by the samples" } });
    }
    return (await find())[0] as SampleProject;
  });
}

/** Sends one event at a time, each received at its scripted time, from where an earlier load left off. */
async function play(ctx: Context, project: SampleProject, sample: Sample): Promise<void> {
  let now = project.createdAt;
  // The server's own append queue would stamp the present time, so this context shares nothing with it.
  const past: Context = { ...ctx, now: () => now, shared: (_name, create) => create() };
  const actor = serverActor(project.id);
  const ref = chainRef(project.id, sample.runId, sha256);
  const recorded = (await findChain(ctx.db, ref))?.records ?? 0;
  for (const [index, act] of new Script(sample, project.createdAt).acts.entries()) {
    if (index < recorded) continue;
    now = new Date(act.at);
    if ("event" in act) await recordEvents(past, actor, { events: [act.event] });
    else if ("claimId" in act) await claimResume(past, actor, `${ref}-${index}`, { claimId: act.claimId });
    else {
      if (act.withdrawn) await withdrawConstraint(past, actor, act.withdrawn);
      await requestResume(past, actor, ref, act.resume);
    }
  }
}

async function playAll(ctx: Context, project: SampleProject): Promise<void> {
  for (const sample of SAMPLES) await play(ctx, project, sample);
  await loadCatalog(ctx, project.id);
}

/** Records the sample runs in a project of their own, and gives its id. Loading them again adds nothing. */
export async function loadSamples(ctx: Context, actor: Actor): Promise<string> {
  authorise(actor, "project.manage");
  if (actor.kind !== "user") throw new IntentlogError("forbidden", "Only a signed-in person may load the samples.");
  const project = await sampleProjectOf(ctx, actor);
  // Asking the gate twice would make two requests, so a second click joins the first.
  const underWay = ctx.shared("sample-loads", () => new Map<string, Promise<void>>());
  const load = underWay.get(project.id) ?? playAll(ctx, project).finally(() => underWay.delete(project.id));
  underWay.set(project.id, load);
  await load;
  return project.id;
}
