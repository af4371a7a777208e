import type { ReactNode } from "react";

const LENGTHS = { day: 10, minute: 16, second: 19, millisecond: 23 };

export type Instant = Date | string | number;
export type Precision = keyof typeof LENGTHS;

/** Always UTC, so that the server, every browser, tables and charts name an instant alike. */
export function formatTime(value: Instant, precision: Precision = "second"): string {
  return `${new Date(value).toISOString().slice(0, LENGTHS[precision]).replace("T", " ")} UTC`;
}

interface TimeProps {
  value: Instant;
  precision?: Precision;
  /** The day above the time, for a narrow column. */
  stacked?: boolean;
}

export function Time({ value, precision, stacked }: TimeProps): ReactNode {
  const text = formatTime(value, precision);
  const iso = new Date(value).toISOString();
  return (
    <time dateTime={iso} title={iso} className={`tabular-nums ${stacked ? "whitespace-pre" : "whitespace-nowrap"}`}>
      {stacked ? text.replace(" ", "\n") : text}
    </time>
  );
}
