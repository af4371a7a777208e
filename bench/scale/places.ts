import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Store } from "@/bench/harness/store";
import { ROUTES } from "@/lib/api/routes/all";
import { digestOf } from "@/lib/core/crypto";
import type { Page } from "@/lib/core/run/views";
import { newId, sha256 } from "@/lib/server/crypto";
import { packageRoot } from "@/lib/server/settings";
import { longRunId, SHARED_DOCUMENT } from "./skewed-runs";

export const SHARED_DIGEST = digestOf(SHARED_DOCUMENT, sha256);

const PIVOTS = [`kind=digest&value=${SHARED_DIGEST}`, "kind=tool&value=get_order", "kind=rule&value=write"];
const COST_VIEWS = ["by=tool", "by=task&order=newest", "by=task&order=cost", "by=run&task=task-1"];
const RUN_FILTERS = ["", "tool=get_order", "tool=pay", "task=planted", "outcome=error", "has=denials", "has=gaps"];

/** The queries with which a path is timed, where it is not just the bare path. */
const QUERIES: Record<string, string[]> = {
  "/runs": [...RUN_FILTERS, "integrity=broken", "agent=agent-3&version=2&tool=pay"],
  "/costs": COST_VIEWS,
  "/cost": COST_VIEWS,
  "/policies/set": ["set=default"],
  "/policies/text": ["version=1"],
  "/policies/diff": ["from=1&to=2"],
  "/pivots": PIVOTS,
  "/search": ["q=AC-000001", "q=planted"],
  "/tasks": ["id=planted"],
  "/findings": ["", "kind=untrusted_flow", "status=resolved"],
  "/resume-target": ["runId=planted"],
  "/log/consistency": ["from=1"],
};

/** What stands for each parameter. A run is always the store's longest. */
export type Examples = Record<string, string>;

/** A waiting request and a finished erasure, each on a new run, so that a kept store stays as it was grown. */
async function decisionsIn(api: Store["api"]): Promise<Examples> {
  async function interruptedRun(): Promise<string | undefined> {
    const runId = `bench-${newId()}`;
    const goal = { text: "Refund the order" };
    const intent = { goal, constraints: [], assumptions: [], obligations: [], cursor: { json: 0 } };
    const events = [
      { runId, id: "start", type: "run.started", taskId: runId, goal },
      { runId, id: "grant", type: "authority.used", kind: "grant", name: "refunds" },
      { runId, id: "saved", type: "checkpoint", schemaVersion: "1", ...intent },
    ];
    return (await api.post<{ runs: Examples[] }>("/events", { events })).runs[0]?.ref;
  }
  const made = async (path: string, body: object): Promise<string> => (await api.post<{ id: string }>(path, body)).id;
  const resume = await made(`/runs/${await interruptedRun()}/resumes`, { schemaVersions: ["1"] });
  const erasure = await made("/erasures", { ref: await interruptedRun(), reason: "Benchmark" });
  return { "resumes/id": resume, "approvals/id": resume, "erasures/id": erasure };
}

export async function examplesIn({ api }: Store, size: number): Promise<Examples> {
  const first = async (path: string): Promise<Examples> => (await api.get<Page<Examples>>(path)).items[0] ?? {};
  const { ref = "" } = await first(`/runs?runId=${longRunId(size)}`);
  const { id: finding = "" } = await first("/findings?kind=untrusted_flow");
  const items = finding ? [{ ref }, { finding }] : [{ ref }];
  const { id } = await api.post<{ id: string }>("/cases", { title: "Benchmark", items });
  for (const version of ["1", "2"])
    await api.post("/policies/versions", { version, text: `read ${version}\nwrite`, rules: ["read", "write"] });
  return { ref, step: "2", digest: SHARED_DIGEST, "findings/id": finding, "cases/id": id, ...(await decisionsIn(api)) };
}

export interface Place {
  name: string;
  /** Undefined where the store has nothing for a parameter to name. */
  url: string | undefined;
}

function placesAt(path: string, examples: Examples): Place[] {
  let isKnown = true;
  const filled = path.replace(/([\w-]+)\/[:[](?:\.\.\.)?(\w+)\]?/g, (_, parent: string, name: string) => {
    const example = examples[name] ?? examples[`${parent}/${name}`];
    isKnown &&= Boolean(example);
    return `${parent}/${example}`;
  });
  return (QUERIES[path] ?? [""]).map((query) => {
    const suffix = query && `?${query}`;
    return { name: path + suffix.replace(SHARED_DIGEST, "SHARED"), url: isKnown ? filled + suffix : undefined };
  });
}

/** Taken from the table of routes and from the build, so that nothing new escapes being timed. */
export const apiPlaces = (examples: Examples): Place[] =>
  ROUTES.filter(({ method, permission }) => method === "GET" && permission !== "operator").flatMap(({ path }) =>
    placesAt(path, examples),
  );

export function pagePlaces(examples: Examples): Place[] {
  const manifest = readFileSync(join(packageRoot(), ".next/app-path-routes-manifest.json"), "utf8");
  return Object.entries<string>(JSON.parse(manifest))
    .filter(([file]) => file.startsWith("/(dashboard)/"))
    .flatMap(([, path]) => placesAt(path, examples));
}
