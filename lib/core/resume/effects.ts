import type { ContentRef } from "@/lib/core/content/ref";
import { keyStanding } from "@/lib/core/effects/standing";
import { KnownRecords } from "@/lib/core/ledger/known-records";
import type { RecordOf } from "@/lib/core/ledger/record";
import type { EffectView } from "./api";
import type { RunHistory } from "./history";

export type Effect = EffectView & { args: ContentRef };

/** Every key of a run and of those that it restarts, oldest run first: done once, or in doubt once an attempt. */
export function effectsOf(lineage: readonly Pick<RunHistory, "ref" | "keyed">[]): Effect[] {
  const all = new KnownRecords("");
  for (const { keyed } of lineage) all.inherit(keyed);
  const byRef = new Map(lineage.map((history) => [history.ref, history.keyed]));

  return all.keys().flatMap((key): Effect[] => {
    const attempt = (ref: string, step: number): Omit<Effect, "status"> => {
      const call = byRef.get(ref)?.ofStep(step)[0] as RecordOf<"step">;
      const { tool, name = tool, args, honoursKey = false } = call.event;
      return { key, ref, step, tool, name, args, honoursKey };
    };
    const { done, doubts } = keyStanding(all.ofKey(key));
    if (done)
      return [{ ...attempt(done.ref, done.record.event.step), status: done.record.event.status as "ok" | "error" }];
    const settleAfter = new Date(Math.max(0, ...doubts.map(({ timesOutMs }) => timesOutMs))).toISOString();
    return doubts.map(({ ref, step }) => ({
      ...attempt(ref, step),
      status: "in_doubt",
      settleAfter,
    }));
  });
}
