import type { Integrity, Outcome } from "./outcome";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

/** Shortest first. */
export const RANGES = {
  "1h": { label: "1 hour", bucketMs: 2 * MINUTE_MS, buckets: 30 },
  "24h": { label: "24 hours", bucketMs: HOUR_MS, buckets: 24 },
  "7d": { label: "7 days", bucketMs: 6 * HOUR_MS, buckets: 28 },
  "30d": { label: "30 days", bucketMs: 24 * HOUR_MS, buckets: 30 },
  "90d": { label: "90 days", bucketMs: 24 * HOUR_MS, buckets: 90 },
} as const;

export type Range = keyof typeof RANGES;

export const RANGE_NAMES = Object.keys(RANGES) as Range[];

/** What the runs that started from `from` until before `to` add up to. */
export interface Activity {
  from: string;
  to: string;
  runs: number;
  steps: number;
  denials: number;
  errors: number;
  outcomes: Partial<Record<Outcome, number>>;
  integrity: Partial<Record<Integrity, number>>;
}

export interface Overview {
  range: Range;
  total: Activity;
  buckets: Activity[];
  /** False if time ran out. Only the runs from `total.from` on are then counted. */
  complete: boolean;
}

/** Buckets begin on whole UTC hours and days, and the last one holds the present. */
export function rangeStart(range: Range, nowMs: number): number {
  const { bucketMs, buckets } = RANGES[range];
  return (Math.floor(nowMs / bucketMs) + 1 - buckets) * bucketMs;
}
