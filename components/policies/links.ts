import { projectHref, type Query } from "@/components/shell/href";

export const policySetHref = (project: string, set: string | undefined, view: Query = {}): string =>
  projectHref(project, "/policies/set", { set, ...view });

/** A rule's text, as it stood at that version. */
export const ruleHref = (
  project: string,
  { set, version, rule }: { set?: string; version?: string; rule: string },
): string => `${policySetHref(project, set, { version, tab: "text", rule })}#rule`;
