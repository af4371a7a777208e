import { isRecordOf } from "@/lib/core/ledger/record";
import { foldStep } from "@/lib/core/run/step";
import type { PlacedEntry } from "@/lib/core/timeline/entry";
import { recordViewer } from "@/lib/features/content/view-content";
import { recordsOfSteps } from "@/lib/features/ledger/read-records";
import type { StoredRecord } from "@/lib/features/ledger/record-row";
import type { Run } from "@/lib/features/runs/find-run";
import { effectCorrections } from "@/lib/features/tools/corrections";
import type { Context } from "@/lib/server/context";
import { readable } from "./readable";

/** Turns records into timeline rows: each call with its result, and each reference with its state. */
export async function viewEntries(ctx: Context, run: Run, stored: readonly StoredRecord[]): Promise<PlacedEntry[]> {
  const records = stored.map(readable);
  const steps = records.flatMap((record) => (isRecordOf(record, "step") ? [record.event.step] : []));
  const [ofSteps, corrections] = await Promise.all([
    recordsOfSteps(ctx.db, run.chain.id, steps),
    effectCorrections(ctx.db, run.chain.project),
  ]);
  const byStep = new Map<number, StoredRecord[]>(steps.map((step) => [step, []]));
  for (const record of ofSteps) if ("step" in record.event) byStep.get(record.event.step)?.push(readable(record));

  const folded = records.map((record) =>
    isRecordOf(record, "step", "step.denied")
      ? foldStep(record, byStep.get(record.event.step) ?? [], corrections)
      : undefined,
  );
  const later = [...byStep.values()].flat().filter((record) => !isRecordOf(record, "step"));
  const view = await recordViewer(ctx, ctx.db, run, [...records, ...later]);

  return records.map(({ chain: _chain, entry: row, ...record }, index) => {
    const entry = row ?? 0;
    const step = folded[index];
    const results = (step && byStep.get(step.step))?.filter((later) => later.entry === null) ?? [];
    const positions = [record, ...results].map(({ position }) => position);
    if (step) return { kind: "step", entry, positions, step: { ...view(step), entry } };
    return { kind: "event", entry, positions, record: { ...record, event: view(record.event) } } as PlacedEntry;
  });
}
