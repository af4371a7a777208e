import { z } from "zod";
import { lockUntilCommit } from "@/db/database";
import { policyVersions } from "@/db/schema/policies";
import { IntentlogError } from "@/lib/core/errors";
import { name, storableText } from "@/lib/core/events/fields";
import { canonicalJson } from "@/lib/core/json/canonical";
import { formatBytes, LIMITS } from "@/lib/core/limits";
import { findRules } from "@/lib/core/policies/find-rules";
import { normalPolicyText, versionOfText } from "@/lib/core/policies/source";
import { DEFAULT_SET, POLICY_LANGUAGES } from "@/lib/core/policies/views";
import { validate } from "@/lib/core/validate";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { recordDecision } from "@/lib/features/retention/record-decision";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import { findVersion } from "./read-policy";
import { detailsOf, POLICY_REGISTERED } from "./registration";

const ruleIds = z.array(name).max(LIMITS.policyRules);

export const policyRegistration = z.strictObject({
  set: name.max(200).default(DEFAULT_SET),
  version: name.optional().describe("As steps give it. By default, the start of the text's SHA-256"),
  language: z.enum(POLICY_LANGUAGES).default("text"),
  text: storableText.regex(/\S/, "must not be empty"),
  rules: ruleIds.optional().describe("The names of rules, beside those that are found in Cedar and Rego"),
});

export interface Registered {
  set: string;
  version: string;
  rules: string[];
  /** False if this very version was already there. */
  created: boolean;
}

/** Stores a version for good. Registering the same again is harmless, and anything else under its name is refused. */
export async function registerPolicy(ctx: Context, actor: Actor, input: unknown): Promise<Registered> {
  authorise(actor, "policies.register");
  const given = validate(policyRegistration, input);
  if (Buffer.byteLength(given.text) > LIMITS.catalogFileBytes) {
    throw new IntentlogError("too_large", `A policy's text can have ${formatBytes(LIMITS.catalogFileBytes)}.`);
  }
  const { set, language, version = versionOfText(given.text, sha256) } = given;
  const text = normalPolicyText(given.text);
  const row = { policySet: set, version, language, text, rules: findRules(language, text, given.rules) };
  const found = row.rules.map(({ id }) => id);
  const rules = validate(ruleIds, found, ["rules"]);
  const details = detailsOf(row);
  const { project } = actor;

  return ledgerTransaction(ctx, async (tx) => {
    await lockUntilCommit(tx, `policies:${project}`);
    const stored = await findVersion(tx, project, set, version);
    if (!stored) {
      const position = await recordDecision(ctx, tx, actor, { action: POLICY_REGISTERED, details });
      await tx.orm.insert(policyVersions).values({ ...row, project, position });
    } else if (canonicalJson(detailsOf(stored)) !== canonicalJson(details)) {
      const what = stored.text === text ? "other rules or another language" : "another text";
      const message = `Version ${version} of ${set} is already registered with ${what}. Give this one a new version.`;
      throw new IntentlogError("conflict", message);
    }
    return { set, version, rules, created: !stored };
  });
}
