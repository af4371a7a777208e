import { sql } from "drizzle-orm";
import { type Db, rowSet } from "@/db/database";
import { isRecordOf } from "@/lib/core/ledger/record";
import { recordsNamed } from "@/lib/features/ledger/look-up-records";
import { readRecords } from "@/lib/features/ledger/read-records";
import type { StoredRecord } from "@/lib/features/ledger/record-row";

/** A run's records after position `counted`, as far as `reached`. */
export interface Stretch {
  chain: number;
  counted: number;
  reached: number;
}

type Step = [StoredRecord, ...StoredRecord[]];

const stepOf = ({ event }: StoredRecord): number | undefined => ("step" in event ? event.step : undefined);
const keyOf = (record: StoredRecord): string => `${record.chain}/${stepOf(record)}`;

/** Each step that has a record in one of the stretches, with all of its records up to that stretch's end. */
export async function stepsIn(db: Db, stretches: readonly Stretch[]): Promise<Step[]> {
  const places = sql`select found.ctid from ${rowSet(stretches, "chain bigint, counted int, reached int")},
    lateral (select ctid from records where chain = r.chain and position > r.counted and position <= r.reached offset 0) found`;
  const steps = new Map<string, Step>();
  for (const record of await readRecords(db, sql`ctid = any(array(${places}))`)) {
    if (stepOf(record) === undefined) continue;
    if (!steps.get(keyOf(record))?.push(record)) steps.set(keyOf(record), [record]);
  }

  const begunEarlier = [...steps.values()].flatMap(([first]) =>
    isRecordOf(first, "step", "step.denied") ? [] : { chain: first.chain, id: "", step: stepOf(first) },
  );
  for (const record of (await recordsNamed(db, begunEarlier)).reverse()) {
    const step = steps.get(keyOf(record));
    if (step && record.position < step[0].position) step.unshift(record);
  }
  return [...steps.values()];
}
