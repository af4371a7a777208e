import { join } from "node:path";
import { signIn, withBrowser } from "@/bench/harness/browser";
import { type Bench, milliseconds, type Section } from "@/bench/harness/section";
import type { Store } from "@/bench/harness/store";
import { atEachSize } from "@/bench/scale/grow";
import { apiPlaces, type Examples, examplesIn, pagePlaces, SHARED_DIGEST } from "@/bench/scale/places";
import { plural } from "@/lib/core/text";

const SHORTER = { recordDays: 30, contentDays: { arguments: 1, observations: 1, intent: 1 }, exceptions: [] };

type Task = [name: string, work: (() => Promise<unknown>) | undefined];

async function tasksOn(store: Store, examples: Examples): Promise<Task[]> {
  const { url, api, intentlog, dataDir } = store;
  const ref = examples.ref as string;
  const cookies = await withBrowser((browser) => signIn(browser, store));
  const headers = { cookie: cookies.map(({ name, value }) => `${name}=${value}`).join("; ") };
  const fetchWhole = (path: string) => async (): Promise<void> => {
    const asPerson = await fetch(url + path, { headers });
    const response =
      asPerson.status === 403 ? await api.send(path.replace("/api/v1", ""), { method: "GET" }) : asPerson;
    await response.arrayBuffer();
    if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
  };
  const preview = (target: object) => () => api.post("/erasures/preview", target);
  const command = (...args: string[]): Task => [`intentlog ${args.join(" ")}`, () => intentlog(...args)];
  async function postAsPerson(path: string, body: object): Promise<void> {
    const response = await fetch(`${url}/api/v1${path}`, { method: "POST", headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    await response.arrayBuffer();
  }
  await postAsPerson(`/runs/${ref}/access`, { reason: "Benchmark" });

  return [
    ...apiPlaces(examples).map(({ name, url }): Task => [`GET ${name}`, url ? fetchWhole(`/api/v1${url}`) : undefined]),
    ...pagePlaces(examples).map(({ name, url }): Task => [`page ${name}`, url ? fetchWhole(url) : undefined]),
    ["POST /erasures/preview, a run", preview({ ref })],
    ["POST /erasures/preview, the shared digest", preview({ digest: SHARED_DIGEST })],
    ["POST /erasures/preview, a subject", preview({ subject: "customer-7" })],
    ["POST /retention/preview", () => postAsPerson("/retention/preview", SHORTER)],
    ["POST /runs/:ref/verify", () => api.post(`/runs/${ref}/verify`)],
    command("runs"),
    command("findings"),
    command("search", "AC-000001"),
    command("retention", "show"),
    command("cost"),
    command("policies", "list"),
    command("policies", "rules"),
    command("prices", "list"),
    command("log", "head"),
    command("keys", "list"),
    command("keys", "export"),
    command("erase", "--subject", "customer-7", "--dry-run"),
    command("erasures", "export"),
    ["intentlog scores list", () => intentlog("scores", "list", ref)],
    ["intentlog findings of a run", () => intentlog("findings", ref)],
    ["intentlog show", () => intentlog("show", ref)],
    ["intentlog export", () => intentlog("export", ref, "--out", join(dataDir, "bundle.tar"))],
  ];
}

async function measure({ sample, report }: Bench, store: Store, size: number): Promise<void> {
  const untimed: string[] = [];
  for (const [name, work] of await tasksOn(store, await examplesIn(store, size))) {
    if (work) report(`${plural(size, "step")}: ${name}`, "ms", await sample(() => milliseconds(work)));
    else untimed.push(name);
  }
  console.error(`Not timed, since the store has nothing for them to show: ${untimed.join(", ")}`);
}

export const scale: Section = {
  name: "scale",
  run: (bench) => atEachSize(bench, (store, size) => measure(bench, store, size)),
};
