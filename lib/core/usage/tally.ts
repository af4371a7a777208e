import { name } from "@/lib/core/events/fields";
import { isRecordOf, type LedgerRecord } from "@/lib/core/ledger/record";
import { DEFAULT_SET } from "@/lib/core/policies/views";
import type { CallRecord } from "@/lib/core/run/step";
import { chargeOf } from "./charge";

/** Calls that are alike, down to the amount that each reported. The database multiplies, so no decimal is rounded. */
export interface CostLine {
  day: string;
  tool: string;
  currency: string | null;
  each: string;
  calls: number;
  free: number;
  bytes: number;
}

export interface RuleLine {
  day: string;
  set: string;
  version: string;
  rule: string;
  allowed: number;
  denied: number;
}

function lineOf<Line>(lines: Map<string, Line>, empty: Line): Line {
  const key = JSON.stringify(empty);
  if (!lines.has(key)) lines.set(key, empty);
  return lines.get(key) as Line;
}

const dayOf = ({ receivedAt }: LedgerRecord): string => receivedAt.slice(0, 10);

/** What a run's records after position `counted` add to its figures. A late result can also take something away. */
export class Tally {
  readonly costs = new Map<string, CostLine>();
  readonly rules = new Map<string, RuleLine>();

  constructor(private readonly counted: number) {}

  /** Takes all the records of one step, in order. */
  addStep([call, ...later]: readonly LedgerRecord[]): void {
    if (!call || !isRecordOf(call, "step", "step.denied")) return;
    this.addCharge(call, later, 1);
    if (call.position > this.counted) this.addRule(call);
    else {
      const countedBefore = later.filter(({ position }) => position <= this.counted);
      this.addCharge(call, countedBefore, -1);
    }
  }

  private addCharge(call: CallRecord, later: readonly LedgerRecord[], sign: 1 | -1): void {
    const charge = chargeOf(call, later);
    const { amount: each, currency } = typeof charge === "object" ? charge : { amount: "0", currency: null };
    const tool = String(call.event.tool);
    const line = lineOf(this.costs, { day: dayOf(call), tool, currency, each, calls: 0, free: 0, bytes: 0 });
    line[charge === "free" ? "free" : "calls"] += sign;
    if (charge === "listed") line.bytes += sign * (call.event.args?.size ?? 0);
  }

  private addRule(call: CallRecord): void {
    const { policy, type } = call.event;
    if (!policy) return;
    const set = (policy.set && name.safeParse(policy.set).data) || DEFAULT_SET;
    const about = { day: dayOf(call), set, version: String(policy.version), rule: String(policy.rule) };
    lineOf(this.rules, { ...about, allowed: 0, denied: 0 })[type === "step" ? "allowed" : "denied"]++;
  }
}
