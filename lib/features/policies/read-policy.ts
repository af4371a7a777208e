import { and, eq } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/database";
import { policyVersions } from "@/db/schema/policies";
import { digestOf } from "@/lib/core/crypto";
import { IntentlogError } from "@/lib/core/errors";
import { name } from "@/lib/core/events/fields";
import { diffPolicies } from "@/lib/core/policies/diff";
import { DEFAULT_SET, type PolicyDiff, type PolicyText } from "@/lib/core/policies/views";
import { validate } from "@/lib/core/validate";
import { senderNames } from "@/lib/features/access/sender-names";
import { entriesAt } from "@/lib/features/audit/read-entries";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import { isAsRegistered } from "./registration";

export const setQuery = z.object({ set: name.default(DEFAULT_SET) });
export const versionQuery = setQuery.extend({ version: name });
export const diffQuery = setQuery.extend({ from: name, to: name });

export async function findVersion(
  db: Db,
  project: string,
  set: string,
  version: string,
): Promise<typeof policyVersions.$inferSelect | undefined> {
  const table = policyVersions;
  const where = and(eq(table.project, project), eq(table.policySet, set), eq(table.version, version));
  return (await db.orm.select().from(table).where(where))[0];
}

/** A version's text, held against the audit chain as it is read. */
export async function readPolicy(ctx: Context, actor: Actor, input: unknown): Promise<PolicyText> {
  authorise(actor, "runs.read");
  const { set, version } = validate(versionQuery, input);
  const stored = await findVersion(ctx.db, actor.project, set, version);
  if (!stored) throw new IntentlogError("not_found", `Version ${version} of ${set} is not registered.`);
  const { language, text, rules, position } = stored;
  const entry = (await entriesAt(ctx.db, actor.project, [position])).get(position);
  const altered = !isAsRegistered(stored, entry);
  const registeredBy = entry ? ((await senderNames(ctx.db, [entry.sender])).get(entry.sender) ?? entry.sender) : null;
  const registration = { digest: digestOf(text, sha256), registeredAt: entry?.receivedAt ?? null, registeredBy };
  return { set, version, language, ...registration, altered, text, rules: altered ? [] : rules };
}

export async function comparePolicies(ctx: Context, actor: Actor, input: unknown): Promise<PolicyDiff> {
  authorise(actor, "runs.read");
  const { set, from, to } = validate(diffQuery, input);
  const before = await readPolicy(ctx, actor, { set, version: from });
  const after = await readPolicy(ctx, actor, { set, version: to });
  const altered = [before, after].find((version) => version.altered);
  if (altered) {
    throw new IntentlogError("evidence_broken", `Version ${altered.version} was changed after it was registered.`);
  }
  return diffPolicies(before, after);
}
