import { setImmediate as yieldToRequests } from "node:timers/promises";
import { digestOf } from "@/lib/core/crypto";
import { canonicalArguments } from "@/lib/core/effects/key";
import type { Detected } from "@/lib/core/findings/finding";
import { createRunDetectors, detectUntrustedFlow, type RunDetectors } from "@/lib/core/findings/run-detectors";
import { isRecordOf, type LedgerRecord } from "@/lib/core/ledger/record";
import { type ArgumentValue, argumentValues } from "@/lib/core/origins/argument-values";
import { mayHoldTarget } from "@/lib/core/origins/targets";
import { type CallRecord, foldStep } from "@/lib/core/run/step";
import type { Effect } from "@/lib/core/tool-effect";
import { streamRecords } from "@/lib/features/ledger/read-records";
import { inGroups, readTexts } from "@/lib/features/origins/read-texts";
import { Tracer, withTracer } from "@/lib/features/origins/tracer";
import type { Run } from "@/lib/features/runs/find-run";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";

const isCall = (record: LedgerRecord): record is CallRecord => isRecordOf(record, "step", "step.denied");

/** Calls whose arguments were not recorded are not known to be the same. */
const argumentsIdOf = ({ id, args }: CallRecord["event"]): string =>
  args.withheld === "not_recorded" ? id : args.digest;

type Texts = ReadonlyMap<number, string>;

interface Aimed {
  call: CallRecord;
  values: ArgumentValue[];
}

/** The writes after a position that may have a target, with the values that may hold it. No other can raise a flow. */
const aimedAmong = (writes: readonly CallRecord[], texts: Texts, after: number): Aimed[] =>
  writes.flatMap((call) => {
    const text = call.position > after ? texts.get(call.position) : undefined;
    const values = text === undefined ? [] : [...argumentValues(text)].filter(mayHoldTarget);
    return values.length > 0 ? { call, values } : [];
  });

/** Feeds one run's records to the detectors, each once. Content is read only as far as the last write. */
export class RunReader {
  readonly detectors: RunDetectors;
  private position = 0;
  private found: Detected[] = [];

  constructor(
    ref: string,
    readonly basis: string,
    readonly corrections: ReadonlyMap<string, Effect>,
  ) {
    this.detectors = createRunDetectors(ref);
  }

  size(): number {
    return this.position;
  }

  /** What has been found since this was last called. */
  takeFound(): Detected[] {
    return this.found.splice(0);
  }

  /** Says whether it reached the run's end in time. Writes up to `tracedTo` were traced on an earlier reading. */
  async read(ctx: Context, run: Run, tracedTo: number, deadlineMs: number): Promise<boolean> {
    for await (const batch of streamRecords(ctx.db, run.chain, this.position + 1)) {
      for (const group of inGroups(batch)) {
        const writes = this.writesAmong(group);
        const { texts } = await readTexts(ctx, run, writes);
        const aimed = aimedAmong(writes, texts, tracedTo);
        const last = aimed.at(-1)?.call.position;
        const trace = async (tracer: Tracer): Promise<boolean> => {
          const isRead = await tracer.readTo(ctx, run, last ?? 0, deadlineMs);
          if (isRead) this.trace(tracer, aimed);
          return isRead;
        };
        if (last && !(await withTracer(ctx, run, trace))) return false;

        this.detectAll(group, writes, texts);
        if (this.position < run.chain.records && performance.now() > deadlineMs) return false;
        await yieldToRequests();
      }
    }
    return true;
  }

  /** Reads a whole run that is already in memory, with the texts of its records as far as the last write. */
  async readLoaded({ chain }: Run, records: readonly LedgerRecord[], texts: Texts): Promise<void> {
    const writes = this.writesAmong(records);
    const aimed = aimedAmong(writes, texts, 0);
    const last = aimed.at(-1)?.call.position;
    if (last) {
      const tracer = new Tracer(chain.project);
      await tracer.readAll(
        records.filter(({ position }) => position <= last),
        texts,
      );
      this.trace(tracer, aimed);
    }
    this.detectAll(records, writes, texts);
  }

  writesAmong(records: readonly LedgerRecord[]): CallRecord[] {
    return records
      .filter(isCall)
      .filter((call) => typeof call.event.tool === "string" && foldStep(call, [], this.corrections).effect === "write");
  }

  private trace(tracer: Tracer, aimed: readonly Aimed[]): void {
    for (const { call, values } of aimed) this.found.push(...detectUntrustedFlow(call, tracer.trace(call, values)));
  }

  private detectAll(records: readonly LedgerRecord[], writes: readonly LedgerRecord[], texts: Texts): void {
    const isWrite = new Set(writes);
    for (const record of records) {
      this.detect(record, isWrite.has(record), isWrite.has(record) ? texts.get(record.position) : undefined);
    }
  }

  private detect(record: LedgerRecord, writes: boolean, text: string | undefined): void {
    this.position = record.position;
    try {
      const canonical = text === undefined ? undefined : digestOf(canonicalArguments({ text }), sha256);
      const call = isCall(record) ? { writes, argumentsId: canonical ?? argumentsIdOf(record.event) } : undefined;
      for (const finding of this.detectors.detect(record, call)) this.found.push(finding);
    } catch (error) {
      // A record that has lost a field is verification's to report. It must not hide the records after it.
      if (!(error instanceof TypeError)) throw error;
    }
  }
}
