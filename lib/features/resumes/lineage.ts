import type { Db } from "@/db/database";
import { contentFields } from "@/lib/core/content/fields";
import type { ContentView } from "@/lib/core/content/ref";
import type { ResumeAsk } from "@/lib/core/events/recorded";
import { type GateInput, type GateResult, gate } from "@/lib/core/resume/gate";
import { RunHistory } from "@/lib/core/resume/history";
import { sourceStates } from "@/lib/features/constraints/sources";
import { contentViewer } from "@/lib/features/content/view-content";
import { verifyChain } from "@/lib/features/integrity/verify-chain";
import { lockChains } from "@/lib/features/ledger/chains";
import { streamRecords } from "@/lib/features/ledger/read-records";
import { findRun, type Run } from "@/lib/features/runs/find-run";
import type { Context } from "@/lib/server/context";
import { gateSettingsOf } from "./settings";

/**
 * A run and those that it restarts, read from their records and never from a summary.
 * The long read is done without a lock, and `lock` then adds only what has come since.
 */
export class Lineage {
  readonly history: RunHistory;
  readonly ancestors: RunHistory[] = [];
  readonly runs = new Map<string, Run>();
  private readonly broken = new Set<string>();

  private constructor(
    private readonly ctx: Context,
    public run: Run,
  ) {
    this.history = new RunHistory(run.chain.ref);
  }

  /** `upTo` reads the run as it stood at a position. */
  static async read(ctx: Context, run: Run, { verify = false, upTo = run.chain.records } = {}): Promise<Lineage> {
    const lineage = new Lineage(ctx, run);
    await lineage.fold(ctx.db, lineage.history, { ...run, chain: { ...run.chain, records: upTo } });
    for (const ref of lineage.history.state?.ancestors ?? []) lineage.ancestors.push(new RunHistory(ref));
    await lineage.foldAncestors(ctx.db);
    for (const { chain } of verify ? lineage.runs.values() : []) {
      if ((await verifyChain(ctx, ctx.db, chain.id)).integrity === "broken") lineage.broken.add(chain.ref);
    }
    return lineage;
  }

  /** The run as it stood at a position. Where that lies ahead, only the records in between are read. */
  async asOf(position: number): Promise<Lineage> {
    const { ctx, run, history } = this;
    if (history.position > position) return Lineage.read(ctx, run, { upTo: position });
    await this.fold(ctx.db, history, { ...run, chain: { ...run.chain, records: position } });
    return this;
  }

  get all(): RunHistory[] {
    return [...this.ancestors, this.history];
  }

  /** Locks the run until the transaction ends, and reads on to its head. Call it again to see your own appends. */
  async lock(tx: Db): Promise<void> {
    await lockChains(tx, [this.run.chain]);
    this.run = (await findRun(tx, this.run.chain.ref)) ?? this.run;
    await this.fold(tx, this.history, this.run);
    await this.foldAncestors(tx);
  }

  async gate(db: Db, ask: ResumeAsk): Promise<GateResult & { input: GateInput }> {
    const { project } = this.run.chain;
    const input: GateInput = {
      run: this.history,
      ancestors: this.ancestors,
      ask,
      sources: await sourceStates(db, project),
      broken: [...this.broken],
      gone: await this.goneFields(db),
      defaultHalfLifeSeconds: (await gateSettingsOf(db, project)).halfLifeSeconds,
      nowMs: this.ctx.now().getTime(),
    };
    return { ...gate(input), input };
  }

  private async goneFields(db: Db): Promise<string[]> {
    const { checkpoint, intent } = this.history;
    if (!checkpoint) return [];
    const handedBack = { ...checkpoint.event, ...intent };
    const view = await contentViewer(this.ctx, db, this.run, [handedBack]);
    return contentFields(view(handedBack)).flatMap(({ ref, field }) =>
      (ref as ContentView).state === "available" ? [] : [field],
    );
  }

  /** An earlier run whose records have been removed adds nothing here. Its keys are guarded when a step claims one. */
  private async foldAncestors(db: Db): Promise<void> {
    for (const history of this.ancestors) {
      const run = await findRun(db, history.ref);
      if (run) await this.fold(db, history, run);
    }
  }

  private async fold(db: Db, history: RunHistory, run: Run): Promise<void> {
    this.runs.set(history.ref, run);
    for await (const batch of streamRecords(db, run.chain, history.position + 1)) {
      for (const record of batch) {
        try {
          history.add(record);
        } catch {
          this.broken.add(history.ref);
        }
      }
    }
  }
}
