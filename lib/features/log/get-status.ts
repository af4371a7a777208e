import { and, eq } from "drizzle-orm";
import { integrityPasses, treeHeadCopies } from "@/db/schema/log";
import { projects } from "@/db/schema/projects";
import { runs } from "@/db/schema/runs";
import { type EvidenceStatus, failuresOf } from "@/lib/core/log/views";
import { selectRuns } from "@/lib/features/runs/find-run";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { readLog, restoresOf } from "./read-log";
import { targetsOf } from "./targets";

const BROKEN_LISTED = 200;

export async function getEvidenceStatus(ctx: Context, actor: Actor): Promise<EvidenceStatus> {
  authorise(actor, "runs.read");
  const { head, note, size, failure } = await readLog(ctx, ctx.db);
  const copied = await ctx.db.orm.select().from(treeHeadCopies);
  const [pass] = await ctx.db.orm.select().from(integrityPasses).where(eq(integrityPasses.name, "last"));
  const copies = targetsOf(ctx).map(({ name: target }) => {
    const copy = copied.find((row) => row.target === target);
    const size = copy?.note ? Number(copy.note.split("\n")[1]) : null;
    return { target, size, copiedAt: copy?.copiedAt?.toISOString() ?? null, error: copy?.error ?? null };
  });
  const [project] = await ctx.db.orm.select().from(projects).where(eq(projects.id, actor.project));
  const isBroken = and(eq(runs.project, actor.project), eq(runs.integrity, "broken"));
  const broken = await selectRuns(ctx.db, isBroken, { limit: BROKEN_LISTED });
  // A pass from before the log fell into doubt, a run broke or the project began must not read as all clear.
  const found = failuresOf(actor.project, pass?.failures ?? []);
  const since = broken
    .filter(({ chain }) => !found.some(({ ref }) => ref === chain.ref))
    .flatMap(({ chain: { project, ref }, row }) => row.failures.slice(0, 1).map((own) => ({ project, ref, ...own })));
  const failures = [
    ...(failure && !found.some(({ code }) => code === failure.code) ? [failure] : []),
    ...found,
    ...since,
  ];
  const counts = pass && project && (pass.startedAt >= project.createdAt || failures.length > 0);
  return {
    origin: head?.origin ?? ctx.keys.trusted.name,
    size,
    treeHead: note,
    failure: failure ?? null,
    copies,
    restores: await restoresOf(ctx.db),
    lastPass: counts ? { finishedAt: pass.touchedAt.toISOString(), failures } : null,
  };
}
