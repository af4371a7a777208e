import type { CaseEntry, Quoted } from "@/lib/core/cases/views";
import { recordsOfSteps } from "@/lib/features/ledger/read-records";
import { stepOrigins } from "@/lib/features/origins/step-origins";
import { withTracer } from "@/lib/features/origins/tracer";
import { type ContentAccess, contentAccess } from "@/lib/features/reading/content-pass";
import type { Run } from "@/lib/features/runs/find-run";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";

/** Each takes a trace of its run, and an entry in the access log. */
const STEPS_QUOTED = 25;

export type Quoter = (run: Run, step: number) => Promise<Quoted>;

export const NO_QUOTES: Quoter = async () => "not_read";

/** What has been read is remembered, so the next view of the case gets further. */
async function isTracedInTime(ctx: Context, run: Run, step: number, deadlineMs: number): Promise<boolean> {
  if (performance.now() > deadlineMs) return false;
  const [call] = await recordsOfSteps(ctx.db, run.chain.id, [step]);
  return withTracer(ctx, run, (tracer) => tracer.readTo(ctx, run, call?.position ?? 0, deadlineMs));
}

async function quote(ctx: Context, actor: Actor, run: Run, step: number, deadlineMs: number): Promise<Quoted> {
  if (!(await isTracedInTime(ctx, run, step, deadlineMs))) return "out_of_time";
  const { values, complete } = await stepOrigins(ctx, actor, run.chain.ref, step);
  const flows = (values ?? []).flatMap(({ untrusted, path, value, from: [source] }) =>
    untrusted && source ? [{ path, value, source }] : [],
  );
  // A link and its host are two values, but one passage.
  const isInside = ({ source }: (typeof flows)[number], index: number): boolean =>
    flows
      .slice(0, index)
      .some(
        ({ source: other }) =>
          other.position === source.position && other.start <= source.start && source.end <= other.end,
      );
  const quotations = flows
    .filter((flow, index) => !isInside(flow, index))
    .map(({ path, value, source }) => ({
      path,
      value,
      sourceStep: source.step ?? null,
      sourceTool: source.tool,
      excerpt: source.excerpt,
    }));
  return quotations.length === 0 && !(values && complete) ? "gone" : quotations;
}

/** Quotes the passages that steered a step, from live content and under the rules for reading it. */
export function quoterFor(ctx: Context, actor: Actor, seconds: number): Quoter {
  const deadlineMs = performance.now() + seconds * 1_000;
  const accesses = new Map<Run, ContentAccess>();
  const quoted = new Map<string, Quoted>();
  return async (run, step) => {
    const access = accesses.get(run) ?? (await contentAccess(ctx, actor, run));
    accesses.set(run, access);
    if (access !== "open") return access;
    const key = `${run.chain.id}/${step}`;
    if (!quoted.has(key) && quoted.size < STEPS_QUOTED) quoted.set(key, await quote(ctx, actor, run, step, deadlineMs));
    return quoted.get(key) ?? "not_read";
  };
}

/** A step and a finding about it have the same passages. Only the first of them keeps those. */
export function quotingOnce(entries: readonly CaseEntry[]): CaseEntry[] {
  const seen = new Set<string>();
  return entries.map((entry) => {
    if (!("quoted" in entry) || entry.quoted.length === 0) return entry;
    const key = `${entry.ref}/${entry.step}`;
    if (seen.has(key)) return { ...entry, quoted: [] };
    seen.add(key);
    return entry;
  });
}
