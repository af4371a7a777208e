import type { Measured, Store } from "./store";

export interface Bench {
  /** In steps, smallest first. */
  sizes: number[];
  largest: number;
  isEmbedded: boolean;
  /** A new store that is set up, behind a real server. It is removed afterwards. */
  withStore<Value>(use: (store: Store) => Promise<Value>, options?: { dashboard: boolean }): Promise<Value>;
  /** Takes a measurement several times, one after another. */
  sample<Value>(measure: (repeat: number) => Promise<Value>): Promise<Value[]>;
  /** Prints a row of the section's table. */
  report(name: string, unit: string, samples: number[]): void;
  /** Prints a row for something that was not measured. */
  skip(name: string, why: string): void;
}

export interface Section {
  name: string;
  /** Runs once, not on each database. */
  needsNoStore?: boolean;
  run(bench: Bench): Promise<void>;
}

export async function milliseconds(work: () => unknown): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

/** Prints a command's time and its peak memory, and gives its answer. */
export async function reportCommand<Answer>(
  { report }: Bench,
  name: string,
  run: Promise<Measured<Answer>>,
): Promise<Answer> {
  const { ms, megabytes, answer } = await run;
  report(name, "s", [ms / 1000]);
  report(name, "MB", [megabytes]);
  return answer;
}

export const perSecond = (count: number, samplesMs: number[]): number[] => samplesMs.map((ms) => (count * 1000) / ms);
