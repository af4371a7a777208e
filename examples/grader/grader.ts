// A grader: it follows the feed of sealed runs, and scores each by the share of its calls that were not wasted.
// Usage: grader.ts CURSOR_FILE [--once]. It needs INTENTLOG_URL, and INTENTLOG_API_KEY with the grade scope.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

interface Step {
  step: number;
  outcome: string;
}

const { INTENTLOG_URL, INTENTLOG_API_KEY } = process.env;
const [cursorFile = "grader.cursor", flag] = process.argv.slice(2);
const WASTED = ["denied", "error", "not_happened"];
const MOST_CITED = 1_000;
const POLL_MS = 5_000;

class RunRemoved extends Error {}

async function api<Answer>(path: string, body?: object): Promise<Answer> {
  const response = await fetch(`${INTENTLOG_URL}/api/v1${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${INTENTLOG_API_KEY}`, "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw new (answer.code === "run_removed" ? RunRemoved : Error)(answer.detail);
  return answer;
}

async function* stepsOf(ref: string): AsyncGenerator<Step> {
  for (let after: string | undefined = ""; after !== undefined; ) {
    const page: Page<Step> = await api(`/runs/${ref}/steps?limit=1000${after}`);
    yield* page.items;
    after = page.nextCursor ? `&cursor=${page.nextCursor}` : undefined;
  }
}

async function grade(ref: string): Promise<void> {
  let calls = 0;
  const wasted: number[] = [];
  for await (const { step, outcome } of stepsOf(ref)) {
    calls++;
    if (WASTED.includes(outcome)) wasted.push(step);
  }
  if (calls === 0) return;
  const value = Math.round((100 * (calls - wasted.length)) / calls) / 100;
  const steps = wasted.slice(0, MOST_CITED);
  await api(`/runs/${ref}/scores`, { name: "efficiency", value, grader: "wasted-calls", version: "1", steps });
  console.log(`${ref} ${value}`);
}

let cursor = existsSync(cursorFile) ? readFileSync(cursorFile, "utf8") : "0";
for (;;) {
  const feed = await api<Page<{ ref: string }> & { cursor: string }>(`/feed?cursor=${cursor}`);
  for (const { ref } of feed.items) {
    await grade(ref).catch((error) => (error instanceof RunRemoved ? undefined : Promise.reject(error)));
  }
  // Saved after the work, so a crash repeats some runs and skips none. Posting the same score again adds nothing.
  cursor = feed.cursor;
  writeFileSync(`${cursorFile}.new`, cursor);
  renameSync(`${cursorFile}.new`, cursorFile);
  if (feed.nextCursor) continue;
  if (flag === "--once") break;
  await sleep(POLL_MS);
}
