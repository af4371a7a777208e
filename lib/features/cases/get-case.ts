import { and, eq, inArray, isNull, sql } from "drizzle-orm";
import { arrayOf } from "@/db/database";
import { caseItems, cases } from "@/db/schema/cases";
import { findings } from "@/db/schema/findings";
import { records } from "@/db/schema/ledger";
import type { CaseEntry, CaseSummary, CaseView, EntryDetail } from "@/lib/core/cases/views";
import type { FindingView } from "@/lib/core/findings/finding";
import { senderNames } from "@/lib/features/access/sender-names";
import { selectFindings } from "@/lib/features/findings/select-findings";
import { readRecords, recordsOfSteps } from "@/lib/features/ledger/read-records";
import { reasonReader } from "@/lib/features/retention/reasons";
import { type Run, selectRuns } from "@/lib/features/runs/find-run";
import { summaryOf } from "@/lib/features/runs/summary";
import { viewEntries } from "@/lib/features/timeline/view-entries";
import { type Actor, can } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { enterCase } from "./find-case";
import { pageOfCases } from "./list-cases";
import { NO_QUOTES, type Quoter, quoterFor, quotingOnce } from "./quotations";

type Item = typeof caseItems.$inferSelect;
type Happening = EntryDetail & { at: string };

async function stepHappening(ctx: Context, run: Run, step: number, quote: Quoter): Promise<Happening | undefined> {
  const [entry] = await viewEntries(ctx, run, (await recordsOfSteps(ctx.db, run.chain.id, [step])).slice(0, 1));
  if (entry?.kind !== "step") return undefined;
  const { tool, effect, policy, outcome, receivedAt } = entry.step;
  const quoted = effect === "write" ? await quote(run, step) : [];
  return { kind: "step", at: receivedAt, call: { tool, effect, policy, outcome }, quoted };
}

/** A finding stands where the record that shows it does, however much later it was raised. */
async function findingHappening(ctx: Context, run: Run, finding: FindingView, quote: Quoter): Promise<Happening> {
  const [record] = await readRecords(
    ctx.db,
    and(eq(records.chain, run.chain.id), eq(records.position, finding.position ?? 0)),
  );
  const quoted = finding.kind === "untrusted_flow" && finding.step && record ? await quote(run, finding.step) : [];
  return { kind: "finding", at: record?.receivedAt ?? finding.raisedAt, finding, quoted };
}

async function timelineOf(ctx: Context, actor: Actor, items: Item[], runs: Run[], quote: Quoter): Promise<CaseEntry[]> {
  const byRef = new Map(runs.map((run) => [run.chain.ref, run]));
  const refOf = new Map(runs.map(({ chain }) => [chain.id, chain.ref]));
  const ids = items.flatMap(({ finding }) => finding ?? []);
  const found = await selectFindings(ctx.db, inArray(findings.id, ids), { limit: ids.length });
  const halts = await readRecords(
    ctx.db,
    and(inArray(records.chain, [...refOf.keys()]), isNull(records.step), eq(records.type, "run.halted")),
  );
  const names = await senderNames(ctx.db, [
    ...items.map(({ addedBy }) => addedBy),
    ...halts.map(({ sender }) => sender),
  ]);
  const withheld = !can(actor, "incidents.respond") && !can(actor, "audit.read");
  const readNote = await reasonReader(ctx, ctx.db, actor.project, withheld ? [] : items.map(({ note }) => note));

  async function happeningOf({
    kind,
    ref,
    step,
    finding,
    note,
    addedAt,
    addedBy,
  }: Item): Promise<Happening | undefined> {
    if (note)
      return {
        kind: "note",
        at: addedAt.toISOString(),
        by: names.get(addedBy) ?? addedBy,
        text: readNote(note).text,
        withheld,
      };
    const run = byRef.get(ref as string);
    if (!run) return undefined;
    if (kind === "run") return { kind, at: run.state.startedAt };
    if (kind === "step") return stepHappening(ctx, run, step as number, quote);
    const view = found.find(({ row }) => row.id === finding)?.view;
    return view && findingHappening(ctx, run, view, quote);
  }

  const entries: CaseEntry[] = [];
  for (const item of items) {
    const happening = (await happeningOf(item)) ?? { kind: "removed", was: item.kind, at: item.addedAt.toISOString() };
    entries.push({ ...happening, item: item.id, ref: item.ref, step: item.step });
  }
  for (const { chain, receivedAt, sender } of halts) {
    entries.push({
      kind: "halt",
      by: names.get(sender) ?? sender,
      at: receivedAt,
      item: null,
      ref: refOf.get(chain) ?? null,
      step: null,
    });
  }
  // Records that came in one request share a time.
  const place = ({ kind, step }: CaseEntry): number => (kind === "run" ? 0 : (step ?? Number.MAX_SAFE_INTEGER));
  return quotingOnce(entries.sort((a, b) => Date.parse(a.at) - Date.parse(b.at) || place(a) - place(b)));
}

/** A case with its runs, steps, findings, halts and notes in order of time. It traces passages for up to `seconds`. */
export async function getCase(
  ctx: Context,
  caller: Actor,
  id: string,
  { quotes = true, seconds = 3 } = {},
): Promise<CaseView> {
  const actor = await enterCase(ctx.db, caller, id, "runs.read");
  const [summary] = (await pageOfCases(ctx, actor.project, eq(cases.id, id), 1)).items;
  const items = await ctx.db.orm.select().from(caseItems).where(eq(caseItems.caseId, id)).orderBy(caseItems.id);
  const refs = arrayOf(
    items.flatMap(({ ref }) => ref ?? []),
    "text",
  );
  const runs = await selectRuns(ctx.db, sql`chains.ref = any(${refs})`, { orderBy: [sql`runs.chain`] });
  const runList = runs.map((run) => {
    const { ref, runId, taskId, agent, outcome, integrity, steps, head } = summaryOf(run, ctx.now());
    return { ref, runId, taskId, agent, outcome, integrity, steps, head };
  });
  const timeline = await timelineOf(ctx, actor, items, runs, quotes ? quoterFor(ctx, actor, seconds) : NO_QUOTES);
  return { ...(summary as CaseSummary), runList, timeline };
}
