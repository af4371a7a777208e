import { z } from "zod";
import type { Route } from "@/lib/api/route";
import { digest } from "@/lib/core/events/fields";
import { POLICY_LANGUAGES } from "@/lib/core/policies/views";
import {
  listPolicySets,
  listPolicyVersions,
  listRuleUse,
  rulesQuery,
  setsQuery,
  versionsQuery,
} from "@/lib/features/policies/policy-use";
import { comparePolicies, diffQuery, readPolicy, versionQuery } from "@/lib/features/policies/read-policy";
import { policyRegistration, registerPolicy } from "@/lib/features/policies/register-policy";
import { page } from "./answers";

const names = z.array(z.string());
const counts = z.looseObject({ allowed: z.int(), denied: z.int(), lastUsed: z.string().nullable() });
const counted = (fields: z.ZodRawShape): z.ZodType => page(counts.extend(fields)).and(z.object({ waiting: z.int() }));

const READ = { method: "GET", permission: "runs.read" } as const;

export const policyRoutes: Route[] = [
  {
    method: "POST",
    path: "/policies/versions",
    summary: "Register a version of a policy set. It can never be changed",
    permission: "policies.register",
    body: policyRegistration,
    answer: z.object({ set: z.string(), version: z.string(), rules: names, created: z.boolean() }),
    handle: ({ ctx, actor, body }) => registerPolicy(ctx, actor, body),
  },
  {
    ...READ,
    path: "/policies",
    summary: "List the policy sets that are registered or that steps name",
    query: setsQuery,
    answer: counted({ set: z.string(), latest: z.string().nullable(), versions: z.int(), neverUsed: z.int() }),
    handle: ({ ctx, actor, query }) => listPolicySets(ctx, actor, query),
  },
  {
    ...READ,
    path: "/policies/versions",
    summary: "List a set's versions, the latest first",
    query: versionsQuery,
    answer: counted({ version: z.string(), registeredAt: z.string().nullable() }),
    handle: ({ ctx, actor, query }) => listPolicyVersions(ctx, actor, query),
  },
  {
    ...READ,
    path: "/policies/rules",
    summary: "Count the calls that each rule allowed and denied, rules never used included",
    query: rulesQuery,
    answer: counted({ rule: z.string(), declared: z.boolean().nullable() }),
    handle: ({ ctx, actor, query }) => listRuleUse(ctx, actor, query),
  },
  {
    ...READ,
    path: "/policies/text",
    summary: "Get a version's text, with the lines of each rule",
    query: versionQuery,
    answer: z.looseObject({
      language: z.enum(POLICY_LANGUAGES),
      text: z.string(),
      digest,
      altered: z.boolean(),
      rules: z.array(z.object({ id: z.string(), spans: z.array(z.array(z.int())) })),
    }),
    handle: ({ ctx, actor, query }) => readPolicy(ctx, actor, query),
  },
  {
    ...READ,
    path: "/policies/diff",
    summary: "Compare two versions of a set",
    query: diffQuery,
    answer: z.object({
      rules: z.object({ added: names, removed: names, changed: names }),
      hunks: z.array(z.array(z.looseObject({ change: z.enum(["added", "removed", "kept"]), text: z.string() }))),
    }),
    handle: ({ ctx, actor, query }) => comparePolicies(ctx, actor, query),
  },
];
