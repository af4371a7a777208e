import fc from "fast-check";
import { decide } from "@/lib/core/append/decide";
import { prepareEvent } from "@/lib/core/events/prepare";
import { validateBatch } from "@/lib/core/events/validate-batch";
import { KnownRecords } from "@/lib/core/ledger/known-records";
import { chainRef } from "@/lib/core/ledger/record";
import { codec, sha256 } from "@/lib/server/crypto";
import { runOf } from "@/tests/support/events";

const env = { receivedAt: "2027-01-02T09:30:00.000Z", sender: "key:test", sha256, withhold: () => undefined };

/** One run, appended to by the real decision, with no database. */
export function memoryRun() {
  const ref = chainRef("project", "run", sha256);
  const run: any = {
    chain: { project: "project", ref, records: 0, head: null },
    state: null,
    known: new KnownRecords(ref),
    added: [],
    decide(events: object[]) {
      const preparer = { codec, keyedHash: (purpose, text) => sha256(purpose + text), bodies: new Map() };
      const prepared = validateBatch({ events }).map((event) => prepareEvent(event, preparer));
      return decide(run, prepared, env);
    },
    send(events: object[]) {
      const decision = run.decide(events);
      Object.assign(run, { chain: decision.draft.chain, state: decision.draft.state });
      for (const added of decision.draft.added) {
        run.known.add(added.record);
        run.added.push(added);
      }
      return decision;
    },
  };
  return run;
}

const step = fc.integer({ min: 1, max: 6 });
const status = fc.constantFrom("ok", "error", "unknown", "not_happened");
const keyed = (order: number) => ({ effect: "write", idempotencyKey: true, args: { json: { order } } });

const move = fc.oneof(
  { weight: 4, arbitrary: step.map((n) => (run) => run.step(n)) },
  { weight: 4, arbitrary: fc.tuple(step, fc.nat(1)).map((pair) => (run) => run.step(pair[0], keyed(pair[1]))) },
  { weight: 6, arbitrary: fc.tuple(step, status).map((pair) => (run) => run.result(pair[0], { status: pair[1] })) },
  step.map((n) => (run) => run.denied(n)),
  step.map((n) => (run) => run.step(n, { epoch: 1 })),
  step.map((n) => (run) => run.event("effect.settled", { step: n, status: "ok", result: { json: null } })),
  step.map((n) => (run) => run.ended(n)),
  fc.constant((run) => run.checkpoint()),
  fc.constant((run) => run.started()),
);

/** A run's start, then batches from a careless executor: steps out of order, reused, fenced and after the end. */
export const anyBatches = fc
  .array(fc.array(move, { minLength: 1, maxLength: 3 }), { maxLength: 25, size: "max" })
  .map((batches): any[][] => {
    const run = runOf("run");
    return [[run.started()], ...batches.map((moves) => moves.map((make) => make(run)))];
  });
