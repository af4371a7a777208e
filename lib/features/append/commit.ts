import type { Db } from "@/db/database";
import { type Filled, writeTogether } from "@/db/write-together";
import { type Decision, decide } from "@/lib/core/append/decide";
import { supersedingEvents } from "@/lib/core/append/restart";
import type { AppendEnvironment } from "@/lib/core/append/run-draft";
import type { LedgerRecord } from "@/lib/core/ledger/record";
import { sealChain } from "@/lib/core/ledger/seal";
import type { RunState } from "@/lib/core/run/state";
import type { NewContents } from "@/lib/features/content/content-writes";
import { storeContent } from "@/lib/features/content/store-content";
import { type ChainAppend, chainWrites } from "@/lib/features/ledger/chain-writes";
import { type Intake, intakeStands } from "@/lib/features/retention/intake";
import { runWrites } from "@/lib/features/runs/run-writes";
import { senderOf } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import type { Append, LoadedRun } from "./append";

/** Decides appends one after another, and stores what they add in one statement. */
export class Commit {
  private readonly added = new Map<string, (NewContents & ChainAppend["added"][number])[]>();

  /** It takes over `runs`, and keeps them up to date. */
  constructor(
    private readonly ctx: Context,
    readonly runs: Map<string, LoadedRun>,
    readonly intakes: ReadonlyMap<string, Intake>,
  ) {}

  apply(append: Append): Decision {
    const run = this.runs.get(append.ref) as LoadedRun;
    const predecessor = append.restarts ? this.runs.get(append.restarts) : undefined;
    const decision = decide(run, append.events, this.environmentOf(append), predecessor);
    const { chain, state, added } = decision.draft;
    if (added.length === 0) return decision;

    this.runs.set(append.ref, { chain: { ...run.chain, ...chain }, state, known: run.known });
    if (!this.added.has(append.ref)) this.added.set(append.ref, []);
    for (const { record, entry, contents } of added) {
      run.known.add(record);
      this.added.get(append.ref)?.push({ record, entry, contents, chain: run.chain.id, bodies: append.bodies });
    }
    if (predecessor && !run.state) {
      const events = supersedingEvents(predecessor, append.ref).map((event) => ({ event }));
      this.apply({ actor: append.actor, ref: predecessor.chain.ref, events, bodies: new Map() });
    }
    return decision;
  }

  recordsAddedTo(ref: string): LedgerRecord[] {
    return this.added.get(ref)?.map(({ record }) => record) ?? [];
  }

  /** Fails as a lost race if a run, or the rules on what may be stored, have changed, or a condition does not hold. */
  async store(db: Db, ...conditions: Filled[]): Promise<void> {
    if (this.added.size === 0) return;
    const changes = [...this.added].map(([ref, added]) => {
      const { chain, state } = this.runs.get(ref) as LoadedRun & { state: RunState };
      return { chain, state, added, seal: state.sealed ? sealChain(chain, this.ctx.keys.signer) : undefined };
    });
    await storeContent(this.ctx, db, changes, (contentWrites) => {
      const writes = [...chainWrites(changes), ...contentWrites, ...runWrites(changes)];
      return writeTogether(db, writes, [intakeStands(this.intakes.values()), ...conditions]);
    });
    for (const { chain } of changes) chain.revision++;
  }

  private environmentOf({ actor, ref, source }: Append): AppendEnvironment {
    return {
      receivedAt: this.ctx.now().toISOString(),
      sender: senderOf(actor),
      source,
      sha256,
      withhold: (this.intakes.get(ref) as Intake).withhold,
    };
  }
}
