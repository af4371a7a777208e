import { and, eq, inArray } from "drizzle-orm";
import { findings } from "@/db/schema/findings";
import { chains } from "@/db/schema/ledger";
import { FINDING_KINDS, type FindingKind } from "@/lib/core/findings/finding";
import type { RunSummary } from "@/lib/core/run/views";
import type { Context } from "@/lib/server/context";
import { hasStatus } from "./list-findings";

/** The kinds of the active findings of runs that the actor has already been shown, by ref, gravest first. */
export async function briefFindings(
  ctx: Context,
  shown: readonly RunSummary[],
): Promise<Record<string, FindingKind[]>> {
  const byRef = Object.fromEntries(shown.map(({ ref }): [string, FindingKind[]] => [ref, []]));
  const rows = await ctx.db.orm
    .selectDistinct({ ref: chains.ref, kind: findings.kind })
    .from(chains)
    .innerJoin(findings, eq(findings.chain, chains.id))
    .where(and(inArray(chains.ref, Object.keys(byRef)), hasStatus("active")));
  rows.sort((a, b) => FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind));
  for (const { ref, kind } of rows) byRef[ref]?.push(kind);
  return byRef;
}
