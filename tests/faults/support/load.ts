import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { runOf } from "@/tests/support/events";
import { eventually, type Site } from "./site";

const CLIENTS = 4;
const STEPS = 12;
const EVENTS_A_REQUEST = 7;
const PAUSE_MS = 25;

/** Every fourth step is a keyed write, which takes the locked path. */
function eventsOfRun() {
  const run = runOf();
  const steps = Array.from({ length: STEPS }, (_, index) => [
    run.step(index + 1, index % 4 === 0 ? { effect: "write", idempotencyKey: true } : {}),
    run.result(index + 1, { result: { text: randomBytes(500).toString("hex") } }),
  ]);
  return [run.started(), ...steps.flat(), run.ended(STEPS)];
}

/**
 * Clients that record runs, each request to the next of `sites`. They send a request again until it is acknowledged,
 * and never after that, so a lost event stays lost.
 */
export function startLoad(...sites: Site[]) {
  const runs: { ids: string[]; ref: string; heads: Map<number, string> }[] = [];
  const unexpected: string[] = [];
  /** How many requests got each refusal. */
  const refusals = new Map<string, number>();
  let [acknowledged, turn, isWanted, isAbandoned] = [0, 0, true, false];

  async function send(events: object[]) {
    for (; !isAbandoned; await sleep(100)) {
      const response = await sites[turn++ % sites.length].fetch("/events", { events }).catch(() => undefined);
      const answer = await response?.json().catch(() => undefined);
      if (answer && response?.ok) return answer.runs[0];
      const refusal = answer?.detail ?? "No answer";
      refusals.set(refusal, (refusals.get(refusal) ?? 0) + 1);
      if (answer && (response?.status !== 503 || !response.headers.has("retry-after"))) {
        unexpected.push(`${response?.status} ${refusal}`);
      }
    }
  }

  async function client() {
    while (isWanted) {
      const events = eventsOfRun();
      const run = { ids: events.map(({ id }) => id), ref: "", heads: new Map() };
      runs.push(run);
      for (let from = 0; from < events.length; from += EVENTS_A_REQUEST) {
        const answer = await send(events.slice(from, from + EVENTS_A_REQUEST));
        if (!answer) return;
        run.ref = answer.ref;
        run.heads.set(answer.records, answer.head);
        acknowledged++;
        await sleep(PAUSE_MS);
      }
    }
  }

  const clients = Promise.all(Array.from({ length: CLIENTS }, client));
  onTestFinished(() => {
    isAbandoned = true;
  });
  const logs = () => sites.map(({ server }) => server.output.stderr.slice(-4_000)).join("\n");

  return {
    refusals,
    async flows(requests = 20) {
      const goal = acknowledged + requests;
      await eventually(() => expect(acknowledged, `${[...refusals.keys()]}\n${logs()}`).toBeGreaterThanOrEqual(goal));
    },
    async isRefused(cause: RegExp) {
      refusals.clear();
      await eventually(() => expect([...refusals.keys()].join("\n"), logs()).toMatch(cause));
    },
    /** Ends the runs under way. Each must hold its events once and in order, under every head that was acknowledged. */
    async finish() {
      isWanted = false;
      await clients;
      expect([...new Set(unexpected)], logs()).toEqual([]);
      for (const { ids, ref, heads } of runs) {
        const { items } = await sites[0].ok(`/runs/${ref}/records?limit=1000`);
        expect(items.map(({ record }) => record.event.id)).toEqual(ids);
        for (const [records, head] of heads) expect(items[records - 1].hash).toBe(head);
      }
      expect(await sites[0].command("verify")).toMatchObject({ ok: true, broken: 0, failures: [] });
      console.log(`${acknowledged} requests acknowledged, in ${runs.length} runs. None was lost, and verify passed.`);
      return runs.map(({ ref }) => ref);
    },
  };
}
