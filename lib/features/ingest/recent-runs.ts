import { LRUCache } from "lru-cache";
import { isLostRace } from "@/db/failures";
import type { Decision } from "@/lib/core/append/decide";
import { KnownRecords } from "@/lib/core/ledger/known-records";
import type { LedgerRecord } from "@/lib/core/ledger/record";
import type { RunState } from "@/lib/core/run/state";
import { keysStand, requireLiveKeys } from "@/lib/features/access/keys-stand";
import type { Append, LoadedRun } from "@/lib/features/append/append";
import { appendLocked } from "@/lib/features/append/append-locked";
import { Commit } from "@/lib/features/append/commit";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import type { Intake } from "@/lib/features/retention/intake";
import type { Context } from "@/lib/server/context";
import { needsKeyHistory, type UsedKeys, withKeysOf } from "./used-keys";

const RUNS_REMEMBERED = 5_000;
const KEYS_REMEMBERED = 200_000;
const OPEN_STEPS_REMEMBERED = 32;

interface Remembered extends Pick<LoadedRun, "chain"> {
  state: RunState;
  openSteps: LedgerRecord[];
  intake: Intake;
  used: UsedKeys | undefined;
}

type Appended = Awaited<ReturnType<typeof appendLocked>>;

const sendersOf = (appends: readonly Append[]): Append["actor"][] => appends.map(({ actor }) => actor);

/**
 * Remembers open runs, so that the usual append is one statement with no read before it.
 * The memory is only a guess: the statement fails if the run has moved on, and the append is then made under a lock.
 */
export class RecentRuns {
  private readonly runs = new LRUCache<string, Remembered>({
    max: RUNS_REMEMBERED,
    maxSize: KEYS_REMEMBERED,
    sizeCalculation: ({ used }) => 1 + (used?.keys.size ?? 0),
  });

  constructor(private readonly ctx: Context) {}

  async append(appends: readonly Append[]): Promise<Decision[]> {
    const { decisions, commit } = (await this.appendFromMemory(appends)) ?? (await this.appendUnderLock(appends));
    for (const ref of commit.runs.keys()) this.remember(ref, commit);
    // A refusal may have read one record of a step without the others.
    for (const { refusal, draft } of decisions) if (refusal) this.runs.delete(draft.chain.ref);
    return decisions;
  }

  private remember(ref: string, commit: Commit): void {
    const { chain, state, known } = commit.runs.get(ref) as LoadedRun;
    if (!state || state.sealed) return void this.runs.delete(ref);
    const used = withKeysOf(commit.recordsAddedTo(ref), state, this.runs.peek(ref)?.used);
    this.runs.set(ref, {
      chain,
      state,
      intake: commit.intakes.get(ref) as Intake,
      openSteps: known.unansweredSteps().slice(-OPEN_STEPS_REMEMBERED),
      used: used?.records === chain.records ? used : undefined,
    });
  }

  private appendUnderLock(appends: readonly Append[]): Promise<Appended> {
    return ledgerTransaction(this.ctx, async (tx) => {
      await requireLiveKeys(tx, sendersOf(appends));
      return appendLocked(this.ctx, tx, appends);
    });
  }

  private async appendFromMemory(appends: readonly Append[]): Promise<Appended | undefined> {
    const runs = new Map<string, LoadedRun>();
    const intakes = new Map<string, Intake>();
    for (const append of appends) {
      const run = this.runs.get(append.ref);
      // Spans repeat what is stored as a matter of course, and only the database knows which do.
      if (!run || needsKeyHistory(append, run.state, run.used) || append.source === "otlp") return undefined;
      const known = new KnownRecords(append.ref);
      for (const record of run.openSteps) known.add(record);
      runs.set(append.ref, { chain: run.chain, state: run.state, known });
      intakes.set(append.ref, run.intake);
    }

    const commit = new Commit(this.ctx, runs, intakes);
    const decisions = appends.map((append) => commit.apply(append));
    // Only a write proves the memory fresh, so a refusal or a pure resend is decided again from the database.
    if (decisions.some(({ refusal, draft }) => refusal || draft.added.length === 0)) return undefined;
    try {
      await commit.store(this.ctx.db, keysStand(sendersOf(appends)));
      return { decisions, commit };
    } catch (error) {
      if (isLostRace(error)) return undefined;
      throw error;
    }
  }
}
