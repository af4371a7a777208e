import { runIds } from "@/lib/features/runs/run-ids";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import type { ErasureView } from "./get-erasure";

/** The ids of the runs that these erasures name by ref. A certificate outlasts a run's records, so it holds no id itself. */
export function nameRuns(
  ctx: Context,
  actor: Actor,
  erasures: readonly Pick<ErasureView, "scope" | "certificate">[],
): Promise<Map<string, string>> {
  authorise(actor, "audit.read");
  const refs = erasures.flatMap(({ scope, certificate }) => [
    ...(scope.kind === "run" ? [scope.value] : []),
    ...(certificate ? [...certificate.erased, ...certificate.held].map(({ ref }) => ref) : []),
    ...(certificate?.copies.refs ?? []),
  ]);
  return runIds(ctx.db, actor.project, refs);
}
