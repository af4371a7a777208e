import type { RecordedEvent } from "@/lib/core/events/recorded";
import { constraintKey } from "@/lib/core/intent/state";

export const FACET_KINDS = ["task", "agent", "tool", "rule", "version", "subject", "constraint", "score"] as const;

export type FacetKind = (typeof FACET_KINDS)[number];
export type Facet = [kind: FacetKind, value: string];

/** Each half is cut so that the pair fits an index entry. Names that differ only past that point share a facet. */
export function constraintFacet({ source, id }: { source: string; id: string }): Facet {
  return ["constraint", constraintKey({ source: source.slice(0, 200), id: id.slice(0, 200) })];
}

/** The values by which an event lets its run be found. */
export function facetsOf(event: RecordedEvent): Facet[] {
  if (event.type === "run.started" || event.type === "run.described") {
    const facets: Facet[] = event.taskId ? [["task", event.taskId]] : [];
    if (event.agent) facets.push(["agent", event.agent]);
    for (const { hash } of event.subjects ?? []) facets.push(["subject", hash]);
    return facets;
  }
  if (event.type === "constraint.accepted") return [constraintFacet({ ...event, id: event.constraintId })];
  if (event.type === "import.completed") return Object.keys(event.scores ?? {}).map((name) => ["score", name]);
  if (event.type === "checkpoint") return event.constraints.map(constraintFacet);
  if (event.type !== "step" && event.type !== "step.denied") return [];
  const facets: Facet[] = [["tool", event.tool]];
  if (event.policy) facets.push(["rule", event.policy.rule], ["version", event.policy.version]);
  return facets;
}
