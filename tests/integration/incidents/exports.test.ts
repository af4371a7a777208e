import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isList } from "@/lib/api/export-list";
import { ROUTES } from "@/lib/api/routes/all";
import { initialise, intentlog, intentlogJson, storeForTest } from "@/tests/support/cli";
import { runOf } from "@/tests/support/events";
import { ACCOUNT, PLANTED, transcript } from "@/tests/support/findings";
import { storeForFile } from "@/tests/support/store";

const store = storeForFile();

const download = async (path: string, client = store.key) =>
  Buffer.from(await (await client.fetch(path)).arrayBuffer()).toString();
const jsonLines = (text: string) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

test("an export holds every page, loses no field that first shows on a later one, and is audited once", async () => {
  const run = runOf();
  const events = run.whole(1_002);
  events.at(-3).policy.set = "late-field";
  const { ref } = await store.key.record(events);
  const steps = jsonLines(await download(`/runs/${ref}/steps?format=jsonl&limit=5`));
  expect(steps.map(({ step }) => step)).toEqual(Array.from({ length: 1_002 }, (_, index) => index + 1));
  expect(await store.rows(`select from records where rest like '%list.exported%${ref}%'`)).toHaveLength(1);

  const lines = (await download(`/runs/${ref}/steps?format=csv`)).trimEnd().split("\r\n");
  expect(lines).toHaveLength(1_003);
  expect(lines[0]).toMatch(/policy\.rule.*args\.digest/);
  expect(lines.at(-1)).toContain('""policy.set"":""late-field""');
});

test("a name stays text in a spreadsheet", async () => {
  const run = runOf();
  const tools = ["=1+1", "+1", "-1", "@SUM(A1)", 'é日本,"x"\ny', "a\nb", "a\u202eb"];
  const { ref } = await store.key.record([run.started(), ...tools.map((tool, index) => run.step(index + 1, { tool }))]);
  const csv = await download(`/runs/${ref}/steps?format=csv`);
  expect(csv[0]).toBe("\ufeff");
  for (const cell of ["'=1+1", "'+1", "'-1", "'@SUM(A1)", '"é日本,""x""\ny"', '"a\nb"', "a⟨U+202E⟩b"]) {
    expect(csv).toContain(`,${cell},`);
  }
});

test("every list that needs no input can be exported, and gives the items of its pages", async () => {
  const admin = await store.admin();
  const lists = ROUTES.filter(
    (route) => isList(route) && !route.path.includes(":") && route.query?.safeParse({}).success,
  );
  // Only the operator waits until every run has been counted.
  expect((await store.operator.get("/costs")).body.waiting).toBe(0);
  expect(lists.length).toBeGreaterThan(5);
  for (const { path } of lists) {
    const { items } = (await admin.get(`${path}?limit=1000`)).body;
    expect(jsonLines(await download(`${path}?format=jsonl`, admin)), path).toEqual(items);
  }
});

test("a refusal is a problem and not a file, and a list that could not look everywhere ends by saying so", async () => {
  const viewer = await store.member(["viewer"]);
  expect((await viewer.get("/holds?format=csv")).status).toBe(403);
  expect((await viewer.get("/runs?format=xlsx")).status).toBe(400);
  expect(jsonLines(await download("/search?q=task&format=jsonl", viewer)).at(-1)).toEqual({ complete: false });
});

test("search, runs and show find what was just imported, with no server running in between", async () => {
  const env = await storeForTest();
  await initialise(env);
  const file = join(env.INTENTLOG_DATA_DIR, "run.json");
  writeFileSync(
    file,
    JSON.stringify(transcript("Pay", ["read_file", "{}", PLANTED], ["pay\u001b[2J", `{"to":"${ACCOUNT}"}`, "ok"])),
  );
  await intentlog(["import", file], env);

  const { value } = await intentlogJson(["search", ACCOUNT.toLowerCase()], env);
  expect(value).toMatchObject({ items: [{ step: 1, actedAtStep: 2 }], complete: true });
  const [{ ref, runId }] = value.items;
  expect(jsonLines((await intentlog(["runs", "--tool", "read_file", "--format", "jsonl"], env)).stdout)).toMatchObject([
    { ref },
  ]);
  expect((await intentlog(["show", runId], env)).stdout).toMatch(/2 +pay⟨U\+001B⟩\[2J +write +not recorded/);
}, 180_000);
