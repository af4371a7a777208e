import { eq } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import { IntentlogError } from "@/lib/core/errors";
import { type Spread, searchableStart, type ValueSpread } from "@/lib/core/search/views";
import { openFinding } from "@/lib/features/findings/select-findings";
import { stepOrigins } from "@/lib/features/origins/step-origins";
import { contentAccess } from "@/lib/features/reading/content-pass";
import { actingOn, openRun } from "@/lib/features/runs/find-run";
import { auditSearch } from "@/lib/features/search/audit-search";
import { SCAN_START, scanContent } from "@/lib/features/search/scan-content";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { totalsOf } from "./totals";

const BUDGET_MS = 4_000;

async function spreadOfValue(ctx: Context, actor: Actor, text: string, budgetMs: number): Promise<ValueSpread> {
  const { project } = actor;
  const scan = { project, among: eq(runs.project, project), text, from: SCAN_START, limit: Number.POSITIVE_INFINITY };
  const { found, next } = await scanContent(ctx, { ...scan, deadlineMs: performance.now() + budgetMs });
  await auditSearch(ctx, actor, text, found.size);
  const count = (wanted: string): number => [...found.values()].filter(({ use }) => use === wanted).length;
  return { value: text, runs: found.size, acted: count("acted"), onlyRead: count("read"), complete: !next };
}

/** The runs that got the same bytes as a steered run, and those that hold each planted value under any digest. */
export async function findingSpread(ctx: Context, actor: Actor, id: string): Promise<Spread> {
  const { view } = await openFinding(ctx.db, actor, id, "runs.read");
  if (view.kind !== "untrusted_flow") {
    throw new IntentlogError("not_found", "Only a finding about a steered write has a source to follow.");
  }
  const run = await openRun(ctx.db, actor, view.ref, "runs.read");
  const { digest } = view.facts.source;
  const totals = await totalsOf(ctx.db, view.project, { kind: "digest", value: digest });

  const access = await contentAccess(ctx, actor, run);
  const traced = access === "open" ? (await stepOrigins(ctx, actor, view.ref, view.step)).values : null;
  const planted = new Set(traced?.filter(({ untrusted }) => untrusted).map(({ value }) => searchableStart(value)));
  const values: ValueSpread[] = [];
  for (const value of planted)
    values.push(await spreadOfValue(ctx, actingOn(actor, run), value, BUDGET_MS / planted.size));
  return { bytes: { digest, ...totals }, values, access };
}
