import { setImmediate as yieldToRequests } from "node:timers/promises";
import { digestOf } from "@/lib/core/crypto";
import { canonicalArguments } from "@/lib/core/effects/key";
import type { Detected } from "@/lib/core/findings/finding";
import { createRunDetectors, detectUntrustedFlow, type RunDetectors } from "@/lib/core/findings/run-detectors";
import { isRecordOf, type LedgerRecord } from "@/lib/core/ledger/record";
import { type CallRecord, foldStep } from "@/lib/core/run/step";
import type { Effect } from "@/lib/core/tool-effect";
import { streamRecords } from "@/lib/features/ledger/read-records";
import { inGroups, readTexts } from "@/lib/features/origins/read-texts";
import { type Tracer, withTracer } from "@/lib/features/origins/tracer";
import type { Run } from "@/lib/features/runs/find-run";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";

const isCall = (record: LedgerRecord): record is CallRecord => isRecordOf(record, "step", "step.denied");

/** Calls whose arguments were not recorded are not known to be the same. */
const argumentsIdOf = ({ id, args }: CallRecord["event"]): string =>
  args.withheld === "not_recorded" ? id : args.digest;

/** Feeds one run's records to the detectors, each once. Content is read only as far as the last write. */
export class RunReader {
  readonly detectors: RunDetectors;
  private position = 0;
  private found: Detected[] = [];

  constructor(
    ref: string,
    readonly basis: string,
    private readonly corrections: ReadonlyMap<string, Effect>,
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
        const writes = new Set(
          group.flatMap((record): CallRecord[] => (isCall(record) && this.writes(record) ? [record] : [])),
        );
        const { texts } = await readTexts(ctx, run, [...writes]);
        const untraced = [...writes].filter(({ position }) => position > tracedTo && texts.has(position));
        const last = untraced.at(-1);
        const trace = async (tracer: Tracer): Promise<boolean> => {
          if (!(await tracer.readTo(ctx, run, last?.position ?? 0, deadlineMs))) return false;
          for (const call of untraced) {
            this.found.push(...detectUntrustedFlow(call, tracer.trace(call, texts.get(call.position) as string)));
          }
          return true;
        };
        if (last && !(await withTracer(ctx, run, trace))) return false;

        for (const record of group) this.detect(record, writes.has(record as CallRecord), texts.get(record.position));
        if (this.position < run.chain.records && performance.now() > deadlineMs) return false;
        await yieldToRequests();
      }
    }
    return true;
  }

  private writes(call: CallRecord): boolean {
    return typeof call.event.tool === "string" && foldStep(call, [], this.corrections).effect === "write";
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
