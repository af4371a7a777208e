import {
  type CedarValueJson,
  type CheckParseAnswer,
  checkParsePolicySet,
  preparsePolicySet,
  type StatefulAuthorizationCall,
  statefulIsAuthorized,
} from "@cedar-policy/cedar-wasm/nodejs";
import { ExactNumber } from "@/lib/core/json/exact-number";
import { isJsonObject, type Json } from "@/lib/core/json/value";
import { cedarStatements } from "@/lib/core/policies/cedar-statements";
import { normalPolicyText, versionOfText } from "@/lib/core/policies/source";
import type { Awaitable, Policy, PolicyDecision, PolicyRequest } from "@/lib/sdk/calls/call";
import { misuse } from "@/lib/sdk/errors";
import { codec } from "@/lib/sdk/values/content";
import { toJson } from "@/lib/sdk/values/to-json";

export type CedarRequest = Pick<
  StatefulAuthorizationCall,
  "principal" | "action" | "resource" | "context" | "entities"
>;

export interface CedarOptions {
  /** Cedar text. Each policy's `@id` is the rule that a step records. */
  policies: string;
  set?: string;
  /** By default the start of the text's SHA-256, which is also what `intentlog policies register` gives it. */
  version?: string;
  /** The principal is `Agent::"<agent>"`. "agent" by default. */
  agent?: string;
  /** Replaces parts of what Cedar is asked, such as the resource or the entities. */
  request?(call: PolicyRequest): Awaitable<Partial<CedarRequest>>;
}

/** Cedar would read an object with one of these as an entity or an extension value, which a model must not forge. */
const ESCAPES = ["__entity", "__extn", "__expr"];
const DECIMAL = /^-?\d{1,14}\.\d{1,4}$/;

/** Cedar has no null and no floating point. */
function cedarValue(value: Json): CedarValueJson {
  if (Array.isArray(value)) return value.filter((item) => item !== null).map(cedarValue);
  if (isJsonObject(value)) {
    if (ESCAPES.some((key) => Object.hasOwn(value, key)))
      throw new Error("The arguments hold a key that Cedar reserves.");
    const members = Object.entries(value).filter(([, member]) => member !== null);
    return Object.fromEntries(members.map(([key, member]) => [key, cedarValue(member)]));
  }
  if (value instanceof ExactNumber) return value.literal;
  if (typeof value !== "number" || Number.isSafeInteger(value)) return value;
  return DECIMAL.test(String(value)) ? { __extn: { fn: "decimal", arg: String(value) } } : String(value);
}

function contextOf({ effect, runId, args }: PolicyRequest): CedarRequest["context"] {
  return { effect, runId, args: cedarValue(toJson(args ?? {}, "args")) };
}

const messagesOf = (errors: readonly { message: string }[]): string => errors.map(({ message }) => message).join("; ");

function requireParsed(answer: CheckParseAnswer): void {
  if (answer.type === "failure") throw misuse(`The Cedar policies do not parse: ${messagesOf(answer.errors)}`);
}

/** Parses the policies once, and gives their ids in the order of the text. */
function load(handle: string, text: string): string[] {
  requireParsed(checkParsePolicySet({ staticPolicies: text }));
  const statements = cedarStatements(text);
  const byId = new Map(statements.map(({ id, text: policy }) => [id, policy]));
  if (byId.size < statements.length) throw misuse("Two Cedar policies have the same @id.");
  requireParsed(preparsePolicySet(handle, { staticPolicies: Object.fromEntries(byId) }));
  return [...byId.keys()];
}

/** A policy function on Cedar. It fails closed: any error is a denial, even in a policy that Cedar would skip. */
export function cedarPolicy(options: CedarOptions): Policy {
  const text = normalPolicyText(options.policies);
  const { set, agent = "agent", version = versionOfText(text, codec.sha256) } = options;
  const preparsedPolicySetId = codec.sha256(text);
  const ids = load(preparsedPolicySetId, text);

  async function decide(call: PolicyRequest): Promise<Pick<PolicyDecision, "allow" | "rule">> {
    const {
      principal = { type: "Agent", id: agent },
      action = { type: "Action", id: call.tool },
      resource = { type: "Tool", id: call.tool },
      context = contextOf(call),
      entities = [],
    } = (await options.request?.(call)) ?? {};
    const answer = statefulIsAuthorized({ principal, action, resource, context, entities, preparsedPolicySetId });
    if (answer.type === "failure") throw new Error(messagesOf(answer.errors));
    const { decision, diagnostics } = answer.response;
    const rule = ids.find((id) => diagnostics.reason.includes(id));
    const [failed] = diagnostics.errors;
    const isForbidden = decision === "deny" && rule !== undefined;
    if (failed && !isForbidden) throw new Error(`${failed.policyId} could not be evaluated: ${failed.error.message}`);
    return { allow: decision === "allow", rule: rule ?? "cedar.no-permit" };
  }

  return (call) =>
    decide(call).then(
      (decision) => ({ ...decision, version, set }),
      (error: unknown) => ({ allow: false, rule: "cedar.error", version, set, reason: (error as Error)?.message }),
    );
}
