import { eq, type SQL } from "drizzle-orm";
import type { Db } from "@/db/database";
import { chains } from "@/db/schema/ledger";
import { runs } from "@/db/schema/runs";
import type { Permission } from "@/lib/core/access";
import { IntentlogError } from "@/lib/core/errors";
import type { RunState } from "@/lib/core/run/state";
import { isUsableState } from "@/lib/core/run/usable-state";
import type { Chain } from "@/lib/features/ledger/chains";
import { findTombstones, removedError } from "@/lib/features/tombstones/find-tombstones";
import { type Actor, authorise } from "@/lib/server/actor";
import { refoldState } from "./refold-state";

export interface Run {
  chain: Chain;
  state: RunState;
  row: typeof runs.$inferSelect;
}

/** Every state that it gives can be read, so one damaged run fails no list, search or sweep. */
export async function selectRuns(
  db: Db,
  where: SQL | undefined,
  { orderBy = [], limit }: { orderBy?: SQL[]; limit?: number } = {},
): Promise<Run[]> {
  const query = db.orm
    .select({ chain: chains, row: runs })
    .from(runs)
    .innerJoin(chains, eq(chains.id, runs.chain))
    .where(where)
    .orderBy(...orderBy);
  const found = await (limit === undefined ? query : query.limit(limit));
  const selected: Run[] = [];
  for (const { chain, row } of found) {
    selected.push({
      chain,
      row,
      state: isUsableState(row.state) ? row.state : await refoldState(db, chain, row.startedAt),
    });
  }
  return selected;
}

const isRef = (text: string): boolean => /^[0-9a-f]{32}$/.test(text);

export async function findRun(db: Db, ref: string): Promise<Run | undefined> {
  return isRef(ref) ? (await selectRuns(db, eq(chains.ref, ref)))[0] : undefined;
}

/** Finds a run and checks the permission in its project. A run of someone else's project does not exist. */
export async function openRun(db: Db, actor: Actor, ref: string, permission: Permission): Promise<Run> {
  const run = await findRun(db, ref);
  const tombstone = run || !isRef(ref) ? undefined : (await findTombstones(db, [ref])).get(ref);
  if (tombstone && actor.grants.has(tombstone.project)) {
    authorise(actor, permission, tombstone.project);
    throw removedError(tombstone);
  }
  if (!run || !actor.grants.has(run.chain.project)) throw new IntentlogError("not_found", "There is no such run.");
  authorise(actor, permission, run.chain.project);
  return run;
}

/** The actor as it acts on a run, so that the audit entry goes to the run's project. */
export const actingOn = (actor: Actor, { chain }: Run): Actor => ({ ...actor, project: chain.project });
