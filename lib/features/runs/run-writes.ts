import { sql } from "drizzle-orm";
import { rowSet } from "@/db/database";
import { type Filled, fixedSql } from "@/db/write-together";
import type { LedgerRecord } from "@/lib/core/ledger/record";
import { facetsOf } from "@/lib/core/run/facets";
import { recordedOutcome, stepCount } from "@/lib/core/run/outcome";
import type { RunState } from "@/lib/core/run/state";
import type { Chain } from "@/lib/features/ledger/chains";

export interface RunChange {
  chain: Pick<Chain, "id" | "project">;
  state: RunState;
  added: readonly { record: LedgerRecord }[];
}

/** The parts of a run's state that have columns of their own. */
export function runColumns(state: RunState): Record<string, string | number> {
  const { startedAt, lastHeardAt, denials, errors } = state;
  return { startedAt, lastHeardAt, steps: stepCount(state), denials, errors, outcome: recordedOutcome(state) };
}

const RUN_COLUMNS = `chain bigint, project text, "startedAt" timestamptz, "lastHeardAt" timestamptz, steps int,
  denials int, errors int, outcome text, state jsonb`;

// New records have not been checked, and they mend nothing that was broken.
const PUT_RUNS = fixedSql(
  "put_runs",
  sql`insert into runs (chain, project, started_at, last_heard_at, steps, denials, errors, outcome, state)
    select * from ${rowSet(sql.placeholder("runs"), RUN_COLUMNS)}
    on conflict (chain) do update set started_at = excluded.started_at, last_heard_at = excluded.last_heard_at,
      steps = excluded.steps, denials = excluded.denials, errors = excluded.errors, outcome = excluded.outcome,
      state = excluded.state, project = excluded.project,
      integrity = case when runs.integrity = 'broken' then 'broken' else 'unchecked' end`,
);

const ADD_FACETS = fixedSql(
  "add_facets",
  sql`insert into run_facets (chain, project, kind, value)
    select * from ${rowSet(sql.placeholder("facets"), "chain bigint, project text, kind text, value text")}
    on conflict do nothing`,
);

export function runWrites(changes: readonly RunChange[]): Filled[] {
  const rows = changes.map(({ chain, state }) => ({
    chain: chain.id,
    project: chain.project,
    state,
    ...runColumns(state),
  }));
  const facets = changes.flatMap(({ chain, added }) => {
    const distinct = new Map(
      added.flatMap(({ record }) => facetsOf(record.event)).map((facet) => [facet.join(), facet]),
    );
    return [...distinct.values()].map(([kind, value]) => ({ chain: chain.id, project: chain.project, kind, value }));
  });

  const writes = [PUT_RUNS({ runs: JSON.stringify(rows) })];
  return facets.length > 0 ? [...writes, ADD_FACETS({ facets: JSON.stringify(facets) })] : writes;
}
