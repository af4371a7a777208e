import { sql } from "drizzle-orm";
import { arrayOf, type Db, rowSet } from "@/db/database";
import { type Filled, fixedSql } from "@/db/write-together";
import type { AppendEnvironment } from "@/lib/core/append/run-draft";
import type { PreparedEvent } from "@/lib/core/events/prepare";
import { type RetentionPolicy, windowDays } from "@/lib/core/retention";
import { facetsOf } from "@/lib/core/run/facets";
import type { Chain } from "@/lib/features/ledger/chains";
import type { Context } from "@/lib/server/context";
import { policyHistory } from "./policy-history";
import { scopesOfChains } from "./scopes";

/** What one run may store, as of one revision of its project's rules. */
export interface Intake extends Pick<AppendEnvironment, "withhold"> {
  project: string;
  revision: string;
}

interface ProjectRules {
  revision: string;
  policy: RetentionPolicy | undefined;
  hasErasures: boolean;
  /** The ids of the erasures of each erased digest. */
  erasedDigests: Map<string, string[]>;
}

interface Arriving {
  ref: string;
  events: readonly PreparedEvent[];
}

/** The rules cannot change from here until the transaction ends. */
async function pinRules(ctx: Context, tx: Db, project: string): Promise<ProjectRules> {
  const pin = sql`select pin_intake_rules(${project}) as revision`;
  const [{ revision }] = (await tx.rows(pin, { prepared: true })) as [{ revision: string }];
  const known = ctx.shared("intake-rules", () => new Map<string, ProjectRules>());
  const last = known.get(project);
  if (last?.revision === revision) return last;

  const byDigest = await tx.rows<{ value: string; ids: string[] }>(
    sql`select value, json_agg(id) as ids from erasures where project = ${project} and kind = 'digest' group by value`,
  );
  const rules = {
    revision,
    policy: (await policyHistory(tx, project)).at(-1),
    hasErasures: (await tx.rows(sql`select from erasures where project = ${project} limit 1`)).length > 0,
    erasedDigests: new Map(byDigest.map(({ value, ids }) => [value, ids])),
  };
  known.set(project, rules);
  return rules;
}

/** For each run, the erasures that cover all of it, and those that a hold keeps from it. */
function erasuresOn(
  tx: Db,
  project: string,
  chains: readonly Chain[],
  arriving: readonly Arriving[],
): Promise<{ chain: number; id: string; isHeld: boolean }[]> {
  const byRef = new Map(chains.map((chain) => [chain.ref, chain]));
  const starting = arriving.flatMap(({ ref, events }) => {
    const chain = byRef.get(ref);
    if (!chain) return [];
    const naming = chain.records === 0 ? "run.started" : "run.described";
    const facets = events.flatMap(({ event }) => (event.type === naming ? facetsOf(event) : []));
    return [["run", ref], ...facets].map(([kind, value]) => ({ chain: chain.id, kind, value }));
  });
  const ids = chains.map(({ id }) => id);
  return tx.rows(sql`
    select chain, id, false as "isHeld"
    from (${scopesOfChains(ids)} union all select * from ${rowSet(starting, "chain bigint, kind text, value text")}) scopes
      join erasures using (kind, value) where project = ${project}
    union all
    select chain, erasure, true from erasure_runs
    where status = 'held' and not begun and chain = any(${arrayOf(ids, "bigint")})`);
}

/** By ref, for runs that the caller has locked. A run whose erasure a hold is keeping off goes on storing content. */
export async function loadIntakes(
  ctx: Context,
  tx: Db,
  runs: readonly { chain: Chain }[],
  arriving: readonly Arriving[],
): Promise<Map<string, Intake>> {
  const intakes = new Map<string, Intake>();
  for (const project of new Set(runs.map(({ chain }) => chain.project))) {
    const chains = runs.map(({ chain }) => chain).filter((chain) => chain.project === project);
    const { revision, policy, hasErasures, erasedDigests } = await pinRules(ctx, tx, project);
    const found = hasErasures ? await erasuresOn(tx, project, chains, arriving) : [];
    for (const { id, ref } of chains) {
      const own = found.filter(({ chain }) => chain === id);
      const applies = (erasure: string): boolean => !own.some((other) => other.isHeld && other.id === erasure);
      const isErased = own.some((erasure) => applies(erasure.id));
      const withhold: Intake["withhold"] = ({ digest }, use) => {
        if (isErased || erasedDigests.get(digest)?.some(applies)) return "erased";
        return windowDays(policy, use) === 0 ? "policy" : undefined;
      };
      intakes.set(ref, { project, revision, withhold });
    }
  }
  return intakes;
}

const INTAKE_STANDS = fixedSql(
  "intake_stands",
  sql`not exists (select from ${rowSet(sql.placeholder("intakes"), "project text, revision text")}
    where revision <> pin_intake_rules(project))`,
);

/** True if the rules are still these. They then stay so until the statement commits. */
export function intakeStands(intakes: Iterable<Intake>): Filled {
  const distinct = new Map([...intakes].map(({ project, revision }) => [project + revision, { project, revision }]));
  return INTAKE_STANDS({ intakes: JSON.stringify([...distinct.values()]) });
}
