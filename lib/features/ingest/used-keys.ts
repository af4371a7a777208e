import { keyOf } from "@/lib/core/append/decide-step";
import type { Digest } from "@/lib/core/crypto";
import type { LedgerRecord } from "@/lib/core/ledger/record";
import type { RunState } from "@/lib/core/run/state";
import type { Append } from "@/lib/features/append/append";
import { sha256 } from "@/lib/server/crypto";

const KEYS_A_RUN = 20_000;

/** Every key in a run's first `records` records. It is kept only by a server that made each of those itself. */
export interface UsedKeys {
  records: number;
  keys: Set<Digest>;
}

/** Undefined once another server has added a record, and for a restart, whose keys reach into other runs. */
export function withKeysOf(
  added: readonly LedgerRecord[],
  { ancestors }: RunState,
  used: UsedKeys = { records: 0, keys: new Set() },
): UsedKeys | undefined {
  for (const { position, server } of added) {
    if (position !== ++used.records) return undefined;
    if (server?.key) used.keys.add(server.key);
  }
  return ancestors.length === 0 && used.keys.size <= KEYS_A_RUN ? used : undefined;
}

/** What became of a key decides whether a tool runs, so it is always read from the database. A new key has no past. */
export function needsKeyHistory({ events, restarts }: Append, state: RunState, used: UsedKeys | undefined): boolean {
  return (
    restarts !== undefined ||
    events.some((prepared) => {
      const key = keyOf(prepared, state.keyRunId, sha256);
      return prepared.event.type === "effect.settled" || (key !== undefined && (!used || used.keys.has(key)));
    })
  );
}
