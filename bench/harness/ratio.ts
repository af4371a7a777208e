import { median } from "./report";
import type { Bench } from "./section";

export type Goal = { atLeast: number } | { atMost: number };

/** Reports each of our samples over each of the other's, and whether the median of those meets the goal. */
export function reportRatio({ report }: Bench, name: string, ours: number[], others: number[], goal?: Goal): void {
  const ratios = ours.flatMap((one) => others.map((other) => one / other));
  report(goal ? `${name} (${verdict(median(ratios), goal)})` : name, "x", ratios);
}

function verdict(ratio: number, goal: Goal): string {
  const [words, isMet] =
    "atLeast" in goal
      ? [`at least ${goal.atLeast}x`, ratio >= goal.atLeast]
      : [`at most ${goal.atMost}x`, ratio <= goal.atMost];
  return `goal: ${words}, ${isMet ? "met" : "not met"}`;
}
