import type { Db } from "@/db/database";
import { keyOf } from "@/lib/core/append/decide-step";
import { IntentlogError } from "@/lib/core/errors";
import type { RunState } from "@/lib/core/run/state";
import { findTombstones, removedError } from "@/lib/features/tombstones/find-tombstones";
import { spentAmong } from "@/lib/features/tombstones/spent-keys";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import type { Append, LoadedRun } from "./append";

/** Bars events that would bring a removed run back, or restart it. */
export async function barRemovedRuns(
  tx: Db,
  appends: readonly Append[],
  loaded: Map<string, LoadedRun>,
): Promise<void> {
  const bare = [...loaded.values()].filter(({ chain, state }) => chain.records > 0 && !state);
  const removed = await findTombstones(
    tx,
    bare.map(({ chain }) => chain.ref),
  );
  if (removed.size < bare.length) {
    throw new IntentlogError(
      "store_unusable",
      "A run's summary is missing or damaged. Run intentlog verify, then intentlog rebuild.",
    );
  }
  for (const { ref, restarts, events } of appends) {
    const own = removed.get(ref);
    const predecessor = restarts && !loaded.get(ref)?.state ? removed.get(restarts) : undefined;
    const error =
      (own && removedError(own, "This run", "It cannot be recorded again. Give a new run its own runId.")) ??
      (predecessor && removedError(predecessor, "The run named by restartOf", "Its effects are no longer known."));
    if (error) for (const prepared of events) prepared.barred = error;
  }
}

/** Bars steps whose keys a removed ancestor used: how those effects ended is no longer known. */
export async function barSpentKeys(
  ctx: Context,
  tx: Db,
  { events, source }: Append,
  { ancestors, keyRunId }: Pick<RunState, "ancestors" | "keyRunId">,
): Promise<void> {
  if (source || ancestors.length === 0) return;
  const keyed = events.flatMap((prepared) => {
    const key = keyOf(prepared, keyRunId, sha256);
    return key ? [{ prepared, key }] : [];
  });
  if (keyed.length === 0) return;
  const keys = keyed.map(({ key }) => key);
  for (const ref of (await findTombstones(tx, ancestors)).keys()) {
    const spent = new Set(await spentAmong(ctx, tx, ref, keys));
    const message = `An earlier run (${ref}) may have had this effect, and its records are gone. It will not be dispatched again.`;
    for (const { prepared, key } of keyed) {
      if (spent.has(key)) prepared.barred ??= new IntentlogError("effect_removed", message);
    }
  }
}
