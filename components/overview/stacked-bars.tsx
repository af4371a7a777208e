import type { ReactNode } from "react";
import { Bar, BarChart, type BarShapeProps, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import { Link } from "@/components/ui/link";
import { type ChartData, type Figure, figureText, type Series } from "./series";
import { Swatch } from "./swatch";

const AXIS = { tickLine: false, axisLine: false, tick: { fill: "var(--color-faint)", fontSize: 11 } };

/** One failure among a thousand runs must still be there to see and to click. */
const LEAST_HEIGHT = 3;

const formatTick = (tick: number): string => tick.toLocaleString("en-US", { maximumSignificantDigits: 15 });

function Segment({
  x,
  y,
  width,
  height,
  payload,
  series,
  periods,
}: BarShapeProps & Pick<ChartData, "periods"> & { series: Series }): ReactNode {
  const figure = series.figures[payload.period];
  if (!figure?.count) return null;
  const shown = Math.max(height - 1, LEAST_HEIGHT);
  return (
    <Link
      href={figure.href}
      tabIndex={-1}
      aria-label={`${series.label}: ${figure.text ?? figure.count}, ${periods[payload.period]?.label}`}
    >
      <rect
        x={x}
        y={y + height - shown}
        width={width}
        height={shown}
        rx={1.5}
        fill={series.colour}
        className="hover:brightness-110"
      />
    </Link>
  );
}

function Readout({ periods, series, period }: ChartData & { period: number }): ReactNode {
  const present = series.filter(({ figures }) => figures[period]?.count);
  return (
    <div className="overlay flex min-w-44 flex-col gap-1 px-3 py-2 text-xs">
      <p className="text-faint">{periods[period]?.label}</p>
      {present.length === 0 && "None"}
      {present.map(({ label, colour, figures }) => (
        <p key={label} className="flex items-center gap-2">
          <Swatch colour={colour} /> {label}
          <span className="ml-auto pl-4 font-medium tabular-nums">{figureText(figures[period] as Figure)}</span>
        </p>
      ))}
    </div>
  );
}

/** The bars are for the pointer. The table beside them has the same links for the keyboard. */
export default function StackedBars({ periods, series }: ChartData): ReactNode {
  const data = periods.map((_, period) => ({ period, counts: series.map(({ figures }) => figures[period]?.count) }));
  return (
    <BarChart
      responsive
      width="100%"
      height="100%"
      data={data}
      accessibilityLayer={false}
      barCategoryGap="14%"
      margin={{ top: 8, right: 8 }}
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis
        dataKey="period"
        ticks={[...periods.keys()].filter((period) => periods[period]?.tick)}
        tickFormatter={(period: number) => periods[period]?.tick ?? ""}
        interval="equidistantPreserveStart"
        minTickGap={24}
        height={24}
        {...AXIS}
      />
      <YAxis
        allowDecimals={series.some(({ total }) => total.text)}
        tickCount={3}
        width="auto"
        tickFormatter={formatTick}
        {...AXIS}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ fill: "var(--color-hover)", stroke: "none" }}
        content={({ label }) => <Readout periods={periods} series={series} period={Number(label)} />}
      />
      {series.map((one, index) => (
        <Bar
          key={one.label}
          dataKey={`counts.${index}`}
          stackId="all"
          isAnimationActive={false}
          shape={(props: BarShapeProps) => <Segment {...props} series={one} periods={periods} />}
        />
      ))}
    </BarChart>
  );
}
