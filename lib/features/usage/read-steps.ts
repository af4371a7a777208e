import { sql } from "drizzle-orm";
import { type Db, rowSet } from "@/db/database";
import { isRecordOf } from "@/lib/core/ledger/record";
import { recordsNamed, recordsOfKeys } from "@/lib/features/ledger/look-up-records";
import { readRecords } from "@/lib/features/ledger/read-records";
import type { StoredRecord } from "@/lib/features/ledger/record-row";

/** A run's records after position `counted`, as far as `reached`. */
export interface Stretch {
  chain: number;
  ref: string;
  counted: number;
  reached: number;
}

type Step = [StoredRecord, ...StoredRecord[]];

const stepOf = ({ event }: StoredRecord): number | undefined => ("step" in event ? event.step : undefined);
const keyOf = (record: StoredRecord): string => `${record.chain}/${stepOf(record)}`;

function byStep(records: readonly StoredRecord[]): Map<string, Step> {
  const steps = new Map<string, Step>();
  for (const record of records) {
    if (stepOf(record) === undefined) continue;
    if (!steps.get(keyOf(record))?.push(record)) steps.set(keyOf(record), [record]);
  }
  return steps;
}

const saysNotHappened = (record: StoredRecord): boolean =>
  isRecordOf(record, "effect.settled") && record.event.status === "not_happened";

/** Such a settlement is recorded on one step, but speaks for each earlier try with its key, so each is given it. */
async function triesOf(db: Db, stretches: readonly Stretch[], steps: readonly Step[]): Promise<Step[]> {
  const ofChain = new Map(stretches.map((stretch) => [stretch.chain, stretch]));
  const stretchOf = ({ chain }: StoredRecord): Stretch => ofChain.get(chain) as Stretch;
  const wanted = steps.flatMap(([call, ...later]) => {
    const { ref, counted } = stretchOf(call);
    const mayBeSettled = call.position <= counted || later.some(saysNotHappened);
    return mayBeSettled && call.server?.key ? { ref, key: call.server.key } : [];
  });
  const found = (await recordsOfKeys(db, wanted)).filter((record) => record.position <= stretchOf(record).reached);
  const tries = [...byStep(found).values()];
  const settlements = tries.flatMap(([call, ...later]) =>
    later.filter(saysNotHappened).map((record) => ({ call, record })),
  );
  return tries.map(([call, ...later]) => {
    const others = settlements
      .filter((other) => other.call !== call && other.call.chain === call.chain)
      .filter((other) => other.call.server?.key === call.server?.key && other.record.position > call.position);
    return [call, ...[...later, ...others.map(({ record }) => record)].sort((a, b) => a.position - b.position)];
  });
}

/** Each step that has a record in one of the stretches, with all of its records up to that stretch's end. */
export async function stepsIn(db: Db, stretches: readonly Stretch[]): Promise<Step[]> {
  const places = sql`select found.ctid from ${rowSet(stretches, "chain bigint, counted int, reached int")},
    lateral (select ctid from records where chain = r.chain and position > r.counted and position <= r.reached offset 0) found`;
  const steps = byStep(await readRecords(db, sql`ctid = any(array(${places}))`));

  const begunEarlier = [...steps.values()].flatMap(([first]) =>
    isRecordOf(first, "step", "step.denied") ? [] : { chain: first.chain, id: "", step: stepOf(first) },
  );
  for (const record of (await recordsNamed(db, begunEarlier)).reverse()) {
    const step = steps.get(keyOf(record));
    if (step && record.position < step[0].position) step.unshift(record);
  }
  for (const step of await triesOf(db, stretches, [...steps.values()])) steps.set(keyOf(step[0]), step);
  return [...steps.values()];
}
