import { sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { canonicalJson } from "@/lib/core/json/canonical";
import { tryParseJson } from "@/lib/core/json/parse";
import { keyIdOf } from "@/lib/core/keys/key-set";
import { type PlacedFailure, storeFailure } from "@/lib/core/log/views";
import { auditRef } from "@/lib/features/audit/record-audit";
import { policiesMatchAudit } from "@/lib/features/policies/check-policies";
import { pricesMatchAudit } from "@/lib/features/prices/check-prices";
import { scoresMatchAudit } from "@/lib/features/scores/check-scores";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";

import { storedStatements } from "@/lib/server/keys";

const ORPHANS_LISTED = 100;
const TABLES_BY_CHAIN = ["records", "seals", "contents", "runs", "run_facets", "tombstones", "spent_keys"];

interface Tables {
  exists: boolean;
  hasAudit: boolean;
  inForce: number;
  policies: number;
  corrections: [tool: string, effect: string][];
  entries: string[];
}

interface Entry {
  action?: string;
  details?: { tool?: string; effect?: string | null };
}

const sameEntries = (a: Iterable<unknown[]>, b: Iterable<unknown[]>): boolean =>
  canonicalJson([...a].map(canonicalJson).sort()) === canonicalJson([...b].map(canonicalJson).sort());

/** Holds a project's tables, and the number of its retention policies, against the audit chain, whose own check covers each policy. */
async function checkProject(db: Db, project: string): Promise<PlacedFailure[]> {
  const audit = sql`(select id from chains where ref = ${auditRef(project)})`;
  const [tables] = await db.rows<Tables>(sql`select
    exists(select from projects where id = ${project}) as exists, ${audit} is not null as "hasAudit",
    (select policy_version from projects where id = ${project}) as "inForce",
    (select count(*)::int from retention_policies where project = ${project}) as policies,
    to_json(array(select json_build_array(tool, effect) from tool_effects where project = ${project})) as corrections,
    to_json(array(select rest from records where chain = ${audit}
      and (rest like '%"retention.set"%' or rest like '%"tool.corrected"%') order by position)) as entries`);
  const { exists, hasAudit, inForce, policies, corrections, entries } = tables as Tables;
  const failure = (code: string, message: string): PlacedFailure => ({
    ...storeFailure(code, message),
    project,
    ref: "audit",
  });
  if (!hasAudit) return [failure("chain_missing", "The audit chain is missing.")];
  if (!exists) return [failure("table_mismatch", "The project has been deleted, but its chains remain.")];

  let versions = 0;
  const effects = new Map<unknown, unknown>();
  for (const rest of entries) {
    const { action, details } = { ...(tryParseJson(rest) as Entry) };
    if (action === "retention.set") versions++;
    else if (action === "tool.corrected") effects.set(details?.tool ?? null, details?.effect);
  }
  const mismatches = [
    (policies !== versions || inForce !== versions) && "retention policies",
    !sameEntries(
      corrections,
      [...effects].filter(([, effect]) => effect),
    ) && "tool corrections",
    !(await policiesMatchAudit(db, project)) && "policy versions",
    !(await pricesMatchAudit(db, project)) && "prices",
    !(await scoresMatchAudit(db, project)) && "scores",
  ];
  return mismatches.flatMap((what) =>
    what ? failure("table_mismatch", `The ${what} do not match the audit chain.`) : [],
  );
}

/** Rows whose chain is gone. It hops along each index, so the number of records is no cost. */
async function orphans(db: Db): Promise<PlacedFailure[]> {
  const owners = TABLES_BY_CHAIN.map((name) => sql.identifier(name)).map(
    (table) => sql`(with recursive hop as (
      select min(chain) as chain from ${table}
      union all select (select min(chain) from ${table} where chain > hop.chain) from hop where chain is not null
    ) select chain from hop)`,
  );
  const rows = await db.rows<{ chain: number }>(sql`select chain from (${sql.join(owners, sql` union `)}) used
    where chain is not null and not exists (select from chains where id = used.chain and id > 0) limit ${ORPHANS_LISTED}`);
  return rows.map(({ chain }) =>
    storeFailure("chain_missing", `Chain ${chain} has been deleted, but parts of it remain.`),
  );
}

async function strangeKeys(ctx: Context): Promise<PlacedFailure[]> {
  const statements = await storedStatements(ctx.db);
  await ctx.keys.refresh(ctx.db);
  return statements
    .map(({ publicKey }) => keyIdOf(publicKey, sha256))
    .filter((keyId) => !ctx.keys.trusted.has(keyId))
    .map((keyId) =>
      storeFailure("key_untrusted", `The database names the key ${keyId}, for which no trusted key vouches.`),
    );
}

/** What no single chain's check covers, for one project or for the whole store. */
export async function checkTables(ctx: Context, project?: string): Promise<PlacedFailure[]> {
  const { db } = ctx;
  if (project !== undefined) return checkProject(db, project);
  const failures = [...(await orphans(db)), ...(await strangeKeys(ctx))];
  for (const { id } of await db.rows<{ id: string }>(sql`select id from projects union select project from chains`)) {
    failures.push(...(await checkProject(db, id)));
  }
  return failures;
}
