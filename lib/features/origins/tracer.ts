import { setImmediate as yieldToRequests } from "node:timers/promises";
import { isRecordOf, type LedgerRecord } from "@/lib/core/ledger/record";
import type { ArgumentValue } from "@/lib/core/origins/argument-values";
import { createOriginIndex, type Moment, type TracedValue } from "@/lib/core/origins/origin-index";
import { sourceOf, tracedContent } from "@/lib/core/origins/sources";
import { DAY_MS } from "@/lib/core/retention";
import type { CallRecord } from "@/lib/core/run/step";
import { streamRecords } from "@/lib/features/ledger/read-records";
import { rulesRevisions } from "@/lib/features/retention/clock";
import type { Run } from "@/lib/features/runs/find-run";
import type { Context } from "@/lib/server/context";
import type { Job } from "@/lib/server/jobs";
import { inGroups, readTexts } from "./read-texts";
import { RunMemory } from "./run-memory";

/** About 400 MB at the very most. */
const TERMS_REMEMBERED = 8_000_000;

/** One run's origin index, as far as it has been read. It lives in memory only. */
export class Tracer {
  private readonly index = createOriginIndex();
  private readonly moments = new Map<number, Moment>();
  private position = 0;
  private firstUnread = Number.POSITIVE_INFINITY;

  /** `revision` is that of the project's retention rules, taken before any content is read. Without it, do not keep this. */
  constructor(
    readonly project: string,
    private readonly revision?: string,
    private untilMs = 0,
  ) {}

  /** Whether something that it has read may since have expired or been erased, through any server. */
  isStale(revisions: ReadonlyMap<string, string>, now: Date): boolean {
    return revisions.get(this.project) !== this.revision || now.getTime() >= this.untilMs;
  }

  size(): number {
    return this.index.size() + this.moments.size;
  }

  /** Says whether it got as far as `position` before the deadline, which is on `performance.now()`'s clock. */
  async readTo(ctx: Context, run: Run, position: number, deadlineMs = Number.POSITIVE_INFINITY): Promise<boolean> {
    for await (const batch of streamRecords(ctx.db, { id: run.chain.id, records: position }, this.position + 1)) {
      for (const group of inGroups(batch)) {
        const { texts, untilMs } = await readTexts(ctx, run, group);
        this.untilMs = Math.min(this.untilMs, untilMs);
        await this.readAll(group, texts);
        if (this.position < position && performance.now() > deadlineMs) return false;
        await yieldToRequests();
      }
    }
    return true;
  }

  /** The run's next records, with their traced content by position. */
  async readAll(records: readonly LedgerRecord[], texts: ReadonlyMap<number, string>): Promise<void> {
    for (const record of records) {
      for (const _part of this.read(record, texts.get(record.position))) await yieldToRequests();
    }
  }

  trace({ position }: CallRecord, args: string | readonly ArgumentValue[]): TracedValue[] {
    const moment = this.moments.get(position);
    return moment ? this.index.trace(args, moment) : [];
  }

  /** Whether every source before a position could be searched. */
  isCompleteAt(position: number): boolean {
    return position <= this.firstUnread;
  }

  private *read(record: LedgerRecord, text: string | undefined): Generator<void> {
    const { position } = record;
    const content = tracedContent(record);
    this.position = position;
    if (!content) return;
    if (isRecordOf(record, "step", "step.denied")) {
      if (text !== undefined) this.moments.set(position, this.index.noteCall(text));
      return;
    }
    if (text !== undefined) yield* this.index.readSource({ ...sourceOf(record, content, text), text });
    if (text === undefined || !this.index.isComplete()) this.firstUnread = Math.min(this.firstUnread, position);
  }
}

export const tracers = (ctx: Context): RunMemory<Tracer> =>
  ctx.shared("origin-tracers", () => new RunMemory<Tracer>(TERMS_REMEMBERED));

/** Gives `work` an index that holds only what is live as it starts. */
export function withTracer<Result>(ctx: Context, run: Run, work: (tracer: Tracer) => Promise<Result>): Promise<Result> {
  const { id, project } = run.chain;
  return tracers(ctx).use(id, async (known) => {
    const revisions = await rulesRevisions(ctx.db, [project]);
    const now = ctx.now();
    // Bytes that come again under a shorter window end sooner than was known, but never within a day.
    const tracer =
      known && !known.isStale(revisions, now)
        ? known
        : new Tracer(project, revisions.get(project), now.getTime() + DAY_MS);
    return [tracer, await work(tracer)];
  });
}

/** A purge reaches the memory of one server only, and an expiry that of none. */
export const dropStaleTracers: Job = {
  name: "drop-stale-origins",
  everyMs: 2_000,
  async run(ctx) {
    const held = tracers(ctx).idle();
    if (held.length === 0) return false;
    const revisions = await rulesRevisions(ctx.db, [...new Set(held.map(([, { project }]) => project))]);
    for (const [chain, tracer] of held) if (tracer.isStale(revisions, ctx.now())) tracers(ctx).forget(chain);
    return false;
  },
};
