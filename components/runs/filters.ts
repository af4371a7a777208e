import type { Query } from "@/components/shell/href";

/** The filters whose values are names that an executor chose. */
export const NAME_FILTERS = { task: "Task", agent: "Agent", tool: "Tool", rule: "Rule", version: "Policy version" };

export type NameFilter = keyof typeof NAME_FILTERS;

const FILTERS = [...Object.keys(NAME_FILTERS), "runId", "outcome", "integrity", "has", "score", "from", "to"];

export const isFiltered = (query: Query): boolean => FILTERS.some((filter) => query[filter]);
