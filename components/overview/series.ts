import { runsHref } from "@/components/runs/links";
import { OUTCOME_WORDS } from "@/components/runs/outcome-badge";
import type { Query } from "@/components/shell/href";
import { formatCount } from "@/components/ui/count";
import { formatTime } from "@/components/ui/time";
import { DAY_MS } from "@/lib/core/retention";
import { type Activity, type Overview, RANGES } from "@/lib/core/run/activity";
import { OUTCOMES, type Outcome } from "@/lib/core/run/outcome";

/** A number, and the list of runs behind it. */
export interface Figure {
  count: number;
  /** How it is written, if not as a whole number. */
  text?: string;
  href: string;
}

export interface Series {
  label: string;
  colour: string;
  total: Figure;
  /** One for each period. */
  figures: Figure[];
}

export interface ChartData {
  periods: { label: string; tick: string }[];
  series: Series[];
}

const OUTCOME_COLOURS: Record<Outcome, string> = {
  completed: "ok",
  running: "accent",
  waiting: "accent-2",
  halted: "warn-2",
  resume_refused: "refused",
  restart_required: "refused-2",
  stopped_reporting: "warn",
  error: "danger",
  timeout: "danger-2",
  budget_exhausted: "danger-3",
  policy_denied: "danger-4",
  cancelled: "neutral-2",
  superseded: "neutral-3",
  not_recorded: "neutral",
};

export const figureText = ({ count, text }: Figure): string => text ?? formatCount(count);

const DAY_TICK = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

export const dayPeriod = (day: string): ChartData["periods"][number] => ({
  label: formatTime(day, "day"),
  tick: DAY_TICK.format(new Date(day)),
});

function periodsOf({ range, buckets }: Overview): ChartData["periods"] {
  const { bucketMs, buckets: length } = RANGES[range];
  return buckets.map(({ from }) => {
    if (bucketMs === DAY_MS) return dayPeriod(from);
    const [date, time] = [dayPeriod(from).tick, from.slice(11, 16)];
    const spansDays = bucketMs * length > DAY_MS;
    return { label: formatTime(from, "minute"), tick: time === "00:00" ? date : spansDays ? "" : time };
  });
}

function figuresOf(
  project: string,
  overview: Overview,
  filter: Query,
  count: (activity: Activity) => number,
): Pick<Series, "total" | "figures"> {
  const figure = (activity: Activity): Figure => ({
    count: count(activity),
    href: runsHref(project, { ...filter, from: activity.from, to: activity.to }),
  });
  return { total: figure(overview.total), figures: overview.buckets.map(figure) };
}

export function outcomeChart(project: string, overview: Overview): ChartData {
  const series = OUTCOMES.filter((outcome) => overview.total.outcomes[outcome]).map((outcome) => ({
    label: OUTCOME_WORDS[outcome].label,
    colour: `var(--color-chart-${OUTCOME_COLOURS[outcome]})`,
    ...figuresOf(project, overview, { outcome }, ({ outcomes }) => outcomes[outcome] ?? 0),
  }));
  return { periods: periodsOf(overview), series };
}

export function denialChart(project: string, overview: Overview): ChartData {
  const figures = figuresOf(project, overview, { has: "denials" }, ({ denials }) => denials);
  const series =
    figures.total.count > 0 ? [{ label: "Denied calls", colour: "var(--color-chart-danger)", ...figures }] : [];
  return { periods: periodsOf(overview), series };
}
