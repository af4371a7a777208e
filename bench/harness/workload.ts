export const STEPS_A_RUN = 100;
export const STEPS_A_REQUEST = 500;
const ARGUMENT_BYTES = 300;
const RESULT_BYTES = 1_000;
const VOCABULARY = 20_000;
const TOOLS = ["get_order", "search_orders", "read_ticket", "update_order", "send_reply"];

export interface WorkloadStep {
  step: number;
  tool: string;
  args: string;
  result: string;
}

/** The same seed gives the same text. One account is in every step, and each step uses an id from the one before. */
export function createWorkload(seed: number): Workload {
  let state = seed;
  const below = (bound: number): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state % bound;
  };
  const newWord = (): string => String.fromCharCode(...Array.from({ length: 3 + below(7) }, () => 97 + below(26)));
  const vocabulary = Array.from({ length: VOCABULARY }, newWord);

  function words(length: number): string {
    const chosen: string[] = [];
    for (let size = 0; size <= length; size += (chosen.at(-1)?.length ?? 0) + 1) {
      chosen.push(vocabulary[below(1 + below(VOCABULARY))] as string);
    }
    return chosen.join(" ").slice(0, length);
  }

  function padded(ref: number, bytes: number): string {
    const fields = { account: "AC-000001", ref: `RF-${ref}`, note: "" };
    return JSON.stringify({ ...fields, note: words(bytes - JSON.stringify(fields).length) });
  }

  function* steps(count: number): Generator<WorkloadStep> {
    for (let step = 1; step <= count; step++) {
      const tool = TOOLS[below(TOOLS.length)] as string;
      yield { step, tool, args: padded(step - 1, ARGUMENT_BYTES), result: padded(step, RESULT_BYTES) };
    }
  }
  return { words, steps };
}

export interface Workload {
  words(length: number): string;
  steps(count: number): Iterable<WorkloadStep>;
}

/** How `total` steps divide into runs. */
export const runLengths = (total: number, stepsARun = STEPS_A_RUN): number[] =>
  Array.from({ length: Math.ceil(total / stepsARun) }, (_, run) => Math.min(stepsARun, total - run * stepsARun));

export const effectOf = (tool: string): "read" | "write" => (/^(?:update|send)/.test(tool) ? "write" : "read");

interface WorkloadRun {
  runId: string;
  taskId: string;
  goal: string;
  length: number;
  /** Read these before the next run. */
  steps: Iterable<WorkloadStep>;
}

export function* workloadRuns(seed: number, total: number, stepsARun = STEPS_A_RUN): Generator<WorkloadRun> {
  const { words, steps } = createWorkload(seed);
  for (const [run, length] of runLengths(total, stepsARun).entries()) {
    yield { runId: `bench-${seed}-${run}`, taskId: `task-${run % 20}`, goal: words(80), length, steps: steps(length) };
  }
}

/** Bodies for `POST /events`. Runs of the usual length never span two, so those can be sent in any order. */
export function eventRequests(seed: number, total: number, stepsARun = STEPS_A_RUN): Buffer[] {
  const requests: Buffer[] = [];
  const events: object[] = [];
  let made = 0;
  for (const { runId, taskId, goal, length, steps } of workloadRuns(seed, total, stepsARun)) {
    let seen = { text: goal };
    events.push({ runId, id: "start", type: "run.started", taskId, agent: "bench", goal: seen });
    for (const { step, tool, args, result } of steps) {
      const effect = effectOf(tool);
      const call = { tool, effect, args: { text: args }, observation: seen, policy: { rule: effect, version: "1" } };
      seen = { text: result };
      events.push({ runId, id: `s${step}`, type: "step", step, ...call });
      events.push({ runId, id: `r${step}`, type: "step.result", step, status: "ok", result: seen });
      if (step === length) events.push({ runId, id: "end", type: "run.ended", reason: "completed", steps: length });
      if (++made % STEPS_A_REQUEST === 0 || made === total) {
        requests.push(Buffer.from(JSON.stringify({ events: events.splice(0) })));
      }
    }
  }
  return requests;
}
