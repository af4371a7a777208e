import { sql } from "drizzle-orm";
import { type Db, rowSet } from "@/db/database";
import { Tally } from "@/lib/core/usage/tally";
import { RECORDS_AT_ONCE } from "@/lib/features/ledger/read-records";
import type { Job } from "@/lib/server/jobs";
import { type Stretch, stepsIn } from "./read-steps";
import { addToDays, addToRuns, COSTS, linesOfRuns, lockUsage, RULES } from "./tables";

const RUNS_A_TURN = 200;
const RECORDS_A_TURN = 2 * RECORDS_AT_ONCE;

interface Turn extends Stretch {
  records: number;
  task: string;
  agent: string;
  termination: string;
  /** The daily rows hold the run under another agent or termination than it has now. */
  isMisfiled: boolean;
}

async function nextTurns(tx: Db): Promise<Turn[]> {
  const due = await tx.rows<Omit<Turn, "reached">>(sql`
    select chain, counted, run.*,
      counted > 0 and (filed.agent, filed.termination) <> (run.agent, run.termination) as "isMisfiled"
    from (select * from usage_runs where due order by chain limit ${RUNS_A_TURN}) filed, lateral (
      select ref, records, coalesce(state ->> 'taskId', '') as task, coalesce(state ->> 'agent', '') as agent,
        coalesce(state ->> 'termination', case when state ->> 'source' is null then 'open' else 'not_recorded' end) as termination
      from runs join chains on id = runs.chain where runs.chain = filed.chain offset 0) run`);
  let room = RECORDS_A_TURN;
  return due.flatMap((run) => {
    if (room <= 0) return [];
    const reached = Math.min(run.records, run.counted + room);
    room -= reached - run.counted;
    return { ...run, reached };
  });
}

/** A run that has ended since it was last counted, or whose trace has named its agent, takes its costs along. */
async function advance(tx: Db, turns: readonly Turn[]): Promise<void> {
  const moved = turns.flatMap(({ chain, isMisfiled }) => (isMisfiled ? chain : []));
  if (moved.length > 0) await addToDays(tx, COSTS, linesOfRuns(COSTS, moved), -1);
  await tx.rows(sql`
    update usage_runs set counted = reached, due = reached < records, task = r.task, agent = r.agent, termination = r.termination
    from ${rowSet(turns, "chain bigint, reached int, records int, task text, agent text, termination text")}
    where usage_runs.chain = r.chain`);
  if (moved.length > 0) await addToDays(tx, COSTS, linesOfRuns(COSTS, moved));
}

async function store(tx: Db, tallies: ReadonlyMap<number, Tally>): Promise<void> {
  const linesOf = (kind: "costs" | "rules"): object[] =>
    [...tallies].flatMap(([chain, tally]) => [...tally[kind].values()].map((line) => ({ chain, ...line })));
  const costs = sql`select *, calls * each as amount from ${rowSet(
    linesOf("costs"),
    "chain bigint, day date, tool text, currency text, each numeric, calls int, free int, bytes numeric",
  )}`;
  const rules = sql`select *, r.set as policy_set from ${rowSet(
    linesOf("rules"),
    "chain bigint, day date, set text, version text, rule text, allowed int, denied int",
  )}`;
  for (const add of [addToRuns, addToDays]) {
    await add(tx, COSTS, costs);
    await add(tx, RULES, rules);
  }
}

async function countTurn(tx: Db): Promise<boolean> {
  await lockUsage(tx);
  const turns = await nextTurns(tx);
  if (turns.length === 0) return false;
  const tallies = new Map(turns.map(({ chain, counted }) => [chain, new Tally(counted)]));
  for (const step of await stepsIn(tx, turns)) tallies.get(step[0].chain)?.addStep(step);
  await advance(tx, turns);
  await store(tx, tallies);
  return true;
}

/** Adds new records to the figures behind the Cost and Policies pages. It reads each record once, and no content. */
export const countUsage: Job = {
  name: "count-usage",
  everyMs: 2_000,
  isBulk: true,
  async run({ db }) {
    const due = await db.rows(sql`select from usage_runs where due limit 1`);
    return due.length > 0 && db.transaction(countTurn);
  },
};
