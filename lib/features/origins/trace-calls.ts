import type { TracedValue } from "@/lib/core/origins/origin-index";
import type { CallRecord } from "@/lib/core/run/step";
import { rulesRevisions } from "@/lib/features/retention/clock";
import type { Run } from "@/lib/features/runs/find-run";
import type { Context } from "@/lib/server/context";
import { readTexts } from "./read-texts";
import { withTracer } from "./tracer";

export interface TracedCall {
  call: CallRecord;
  /** Undefined where the arguments are not held as text. */
  values: TracedValue[] | undefined;
  complete: boolean;
}

/** Says too whether content may have died while the run was being read. */
function traceOnce(ctx: Context, run: Run, calls: readonly CallRecord[]): Promise<[TracedCall[], isStale: boolean]> {
  return withTracer(ctx, run, async (tracer) => {
    const { texts } = await readTexts(ctx, run, calls);
    await tracer.readTo(ctx, run, Math.max(0, ...texts.keys()));
    const traced = calls.map((call) => {
      const text = texts.get(call.position);
      const values = text === undefined ? undefined : tracer.trace(call, text);
      return { call, values, complete: tracer.isCompleteAt(call.position) };
    });
    return [traced, tracer.isStale(await rulesRevisions(ctx.db, [run.chain.project]), ctx.now())];
  });
}

/** Traces calls through the content that is live now. The caller authorises and audits. */
export async function traceCalls(ctx: Context, run: Run, calls: readonly CallRecord[]): Promise<TracedCall[]> {
  const [traced, isStale] = await traceOnce(ctx, run, calls);
  return isStale ? (await traceOnce(ctx, run, calls))[0] : traced;
}
