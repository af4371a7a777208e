import { canonicalJson } from "@/lib/core/json/canonical";
import type { Awaitable, Policy, PolicyDecision, PolicyRequest } from "@/lib/sdk/calls/call";
import { checkDecision, checkSeconds } from "@/lib/sdk/calls/checks";
import { misuse } from "@/lib/sdk/errors";
import { toJson } from "@/lib/sdk/values/to-json";

export interface OpaOptions {
  /** The decision's address, such as `http://127.0.0.1:8181/v1/data/agent/decision`. */
  url: string;
  set?: string;
  /** By default the revision of the bundle that OPA has loaded. */
  version?: string;
  /** Whose revision counts, where OPA has several bundles. */
  bundle?: string;
  headers?: Record<string, string>;
  /** 5 by default. */
  timeoutSeconds?: number;
  /** Makes OPA's `input`. By default it is `{ tool, effect, args, runId }`. */
  input?(call: PolicyRequest): Awaitable<unknown>;
}

interface Answer {
  result?: boolean | { allow?: unknown; rule?: string; reason?: unknown } | null;
  decision_id?: string;
  provenance?: { bundles?: Record<string, { revision?: string }> };
}

/** Recorded on a denial that came before any version was known. */
const NO_VERSION = "unknown";

function decisionUrl(url: string): URL {
  const address = URL.canParse(url) ? new URL(url) : undefined;
  if (!address || !/^https?:$/.test(address.protocol) || !address.pathname.includes("/v1/data/")) {
    throw misuse("The address of an OPA decision looks like http://127.0.0.1:8181/v1/data/agent/decision.");
  }
  address.searchParams.set("provenance", "true");
  // Otherwise a built-in function that fails makes its rule undefined, and a rule that denies would be passed over.
  address.searchParams.set("strict-builtin-errors", "true");
  return address;
}

function revisionOf({ provenance }: Answer, bundle: string | undefined): string {
  const bundles = Object.entries(provenance?.bundles ?? {}).filter(([name]) => name === (bundle ?? name));
  const revision = bundles.length === 1 && bundles[0]?.[1].revision;
  if (revision) return revision;
  throw new Error("OPA does not name one bundle revision. Give the option version, or bundle.");
}

function verdictOf({ result }: Answer, path: string): Pick<PolicyDecision, "allow" | "rule" | "reason"> {
  if (result === undefined) return { allow: false, rule: "opa.undefined" };
  if (typeof result === "boolean") return { allow: result, rule: path };
  if (typeof result?.allow !== "boolean") throw new Error("The decision must be true, false or { allow, rule }.");
  const reason = typeof result.reason === "string" ? result.reason : undefined;
  return { allow: result.allow, rule: result.rule ?? path, reason };
}

/** A policy function on OPA's Data API. It fails closed: whatever is not a clear "allow" is a denial. */
export function opaPolicy(options: OpaOptions): Policy {
  const { set, bundle, timeoutSeconds = 5, input = (call) => call } = options;
  checkSeconds("timeoutSeconds", timeoutSeconds);
  const url = decisionUrl(options.url);
  const path = `data.${url.pathname.split("/v1/data/")[1]?.replaceAll("/", ".")}`;

  async function decide(call: PolicyRequest): Promise<PolicyDecision> {
    const response = await fetch(url, {
      method: "POST",
      headers: { ...options.headers, "content-type": "application/json" },
      body: canonicalJson({ input: toJson(await input(call), "input") }),
      redirect: "error",
      signal: AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000)),
    });
    const body = await response.text();
    if (response.status !== 200) throw new Error(`OPA answered with HTTP ${response.status}.`);
    const answer = JSON.parse(body) as Answer;
    const version = options.version ?? revisionOf(answer, bundle);
    return checkDecision({ ...verdictOf(answer, path), version, set, decisionId: answer.decision_id });
  }

  return (call) =>
    decide(call).catch((error: unknown) => {
      const reason = `OPA gave no decision. ${(error as Error)?.message}`;
      return { allow: false, rule: "opa.error", version: options.version ?? NO_VERSION, set, reason };
    });
}
