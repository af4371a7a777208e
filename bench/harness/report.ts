import { availableParallelism, cpus, loadavg, totalmem, type } from "node:os";
import { formatBytes } from "@/lib/core/limits";

export const TABLE_HEAD = "| Measure | Median | Least | Greatest | Samples |\n| --- | --: | --: | --: | --: |";

const figure = (value: number): string => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

export function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (index: number): number => sorted[index] ?? Number.NaN;
  const middle = (sorted.length - 1) / 2;
  return (at(Math.floor(middle)) + at(Math.ceil(middle))) / 2;
}

export function tableRow(name: string, unit: string, samples: number[]): string {
  const spread = `${figure(Math.min(...samples))} | ${figure(Math.max(...samples))}`;
  return `| ${name} | ${figure(median(samples))} ${unit} | ${spread} | ${samples.length} |`;
}

export const skippedRow = (name: string, why: string): string => `| ${name} | Not measured: ${why} | | | 0 |`;

export function describeMachine(): string {
  const hardware = `${cpus()[0]?.model}, ${availableParallelism()} cores, ${formatBytes(totalmem())}`;
  return `${hardware}. ${type()}, Node ${process.versions.node}. Load at the start: ${loadavg()[0]?.toFixed(1)}.`;
}
