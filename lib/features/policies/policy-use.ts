import { type SQL, sql } from "drizzle-orm";
import { name } from "@/lib/core/events/fields";
import { cursorParts, pageOf, paging } from "@/lib/core/paging";
import type { PolicySetUse, RuleUse, VersionUse } from "@/lib/core/policies/views";
import type { Page } from "@/lib/core/run/views";
import { validate } from "@/lib/core/validate";
import { entriesAt } from "@/lib/features/audit/read-entries";
import { catchUpUsage } from "@/lib/features/usage/catch-up";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { setQuery } from "./read-policy";

export const setsQuery = setQuery.omit({ set: true }).extend(paging);
export const versionsQuery = setQuery.extend(paging);
export const rulesQuery = versionsQuery.extend({
  version: name.optional().describe("Without it: the latest version's rules, and use at every version"),
});

/** `waiting` counts the runs whose latest records are not in the figures yet. */
export type UsePage<Item> = Page<Item> & { waiting: number };

const SUMS = sql`sum(allowed) as allowed, sum(denied) as denied, max(day) as last_used`;
const COUNTS = sql`coalesce(allowed, 0)::bigint as allowed, coalesce(denied, 0)::bigint as denied, to_json(last_used) as "lastUsed"`;

const ruleIdsOf = (rules: SQL): SQL => sql`select value #>> '{}' as rule, ordinality as place
  from jsonb_path_query(${rules}, '$[*].id') with ordinality as found (value, ordinality)`;

async function listUse<Item>(
  ctx: Context,
  actor: Actor,
  { limit, cursor }: { limit: number; cursor?: string },
  ordered: SQL,
): Promise<UsePage<Item>> {
  const waiting = await catchUpUsage(ctx, actor);
  const [offset = 0] = cursorParts(cursor);
  const rows = await ctx.db.rows<Item>(sql`${ordered} limit ${limit + 1} offset ${offset}`);
  return { ...pageOf(rows, limit, () => [offset + limit]), waiting };
}

/** Every set that is registered or that a step names. */
export async function listPolicySets(ctx: Context, actor: Actor, input: unknown): Promise<UsePage<PolicySetUse>> {
  authorise(actor, "runs.read");
  const ofSet = sql`project = ${actor.project} and policy_set = sets.policy_set`;
  const sets = sql`
    select policy_set as set, latest.version as latest, coalesce(cardinality(known), 0) as versions,
      (select count(*)::int from (select unnest(used_versions) except select unnest(known)) others) as "unregisteredVersions",
      (select count(*)::int from (${ruleIdsOf(sql`rules`)}) ids) as rules,
      (select count(*)::int from (select rule from (${ruleIdsOf(sql`rules`)}) ids except select unnest(used_rules)) idle) as "neverUsed",
      ${COUNTS}
    from (select * from (
      select policy_set, ${SUMS}, array_agg(distinct version) as used_versions, array_agg(distinct rule) as used_rules
      from daily_rules where project = ${actor.project} group by policy_set
    ) used full join (
      select policy_set, array_agg(version) as known from policy_versions where project = ${actor.project} group by policy_set
    ) registered using (policy_set)) sets
    left join lateral (select version, rules from policy_versions where ${ofSet} order by position desc limit 1) latest on true
    order by policy_set`;
  return listUse(ctx, actor, validate(setsQuery, input), sets);
}

/** A set's registered versions, the latest first, and then those that only steps name. */
export async function listPolicyVersions(ctx: Context, actor: Actor, input: unknown): Promise<UsePage<VersionUse>> {
  authorise(actor, "runs.read");
  const query = validate(versionsQuery, input);
  const ofSet = sql`project = ${actor.project} and policy_set = ${query.set}`;
  const versions = sql`select version, position, ${COUNTS}
    from (select version, position from policy_versions where ${ofSet}) registered
    full join (select version, ${SUMS} from daily_rules where ${ofSet} group by version) used using (version)
    order by position desc nulls last, last_used desc, version`;
  const page = await listUse<VersionUse & { position: number | null }>(ctx, actor, query, versions);
  const positions = page.items.flatMap(({ position }) => position ?? []);
  const entries = await entriesAt(ctx.db, actor.project, positions);
  const items = page.items.map(({ position, ...use }) => ({
    ...use,
    registeredAt: entries.get(position ?? 0)?.receivedAt ?? null,
  }));
  return { ...page, items };
}

/** A version's rules in the order of its text, used or not, and then any other rule that steps name. */
export async function listRuleUse(ctx: Context, actor: Actor, input: unknown): Promise<UsePage<RuleUse>> {
  authorise(actor, "runs.read");
  const query = validate(rulesQuery, input);
  const ofVersion = query.version === undefined ? sql`true` : sql`version = ${query.version}`;
  const matches = sql`project = ${actor.project} and policy_set = ${query.set} and ${ofVersion}`;
  const stored = sql`(select rules from policy_versions where ${matches} order by position desc limit 1)`;
  const rules = sql`select rule, case when ${stored} is not null then place is not null end as declared, ${COUNTS}
    from (${ruleIdsOf(stored)}) stated
    full join (select rule, ${SUMS} from daily_rules where ${matches} group by rule) used using (rule)
    order by place nulls last, rule`;
  return listUse(ctx, actor, query, rules);
}
