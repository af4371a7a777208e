import clsx from "clsx";
import { CircleDashed, CirclePause, type LucideIcon, Radio, ShieldX, Unlink } from "lucide-react";
import type { ReactNode } from "react";
import { WordingBadge } from "@/components/runs/outcome-badge";
import { TONES, type Tone } from "@/components/ui/badge";
import { shortDigest } from "@/components/ui/digest";
import { HostileText } from "@/components/ui/hostile-text";
import { formatTime } from "@/components/ui/time";
import type { Gap } from "@/lib/core/run/gaps";
import type { RunSummary, StepView } from "@/lib/core/run/views";
import type { EventWords } from "./event-words";
import { EffectLabel, formatDuration, Inferred, NotRecorded, STEP_OUTCOMES } from "./step-words";

const COLUMNS = {
  number: "w-14 shrink-0 text-right tabular-nums",
  tool: "flex min-w-0 flex-1 items-baseline gap-3",
  effect: "w-14 shrink-0",
  rule: "@max-lg:hidden flex w-38 shrink-0 items-baseline gap-1.5 @4xl:w-48",
  observation: "@max-3xl:hidden w-20 shrink-0",
  outcome: "flex w-22 shrink-0 items-center",
  duration: "@max-xl:hidden w-14 shrink-0 whitespace-nowrap text-right tabular-nums",
};

const LINE = "flex h-full min-w-0 flex-1 items-center gap-3 pr-3";
const INK: Record<Tone, string> = {
  neutral: "text-muted",
  accent: "text-accent",
  ok: "text-ok",
  warn: "text-warn",
  danger: "text-danger",
};

export function ColumnHeads(): ReactNode {
  return (
    <div
      aria-hidden
      className="h-7 shrink-0 overflow-hidden border-b bg-subtle font-medium text-faint text-xs [scrollbar-gutter:stable]"
    >
      <div className={LINE}>
        <span className={COLUMNS.number}>Step</span>
        <span className={COLUMNS.tool}>Tool</span>
        <span className={COLUMNS.effect}>Effect</span>
        <span className={COLUMNS.rule}>Rule, version</span>
        <span className={COLUMNS.observation}>Observation</span>
        <span className={COLUMNS.outcome}>Outcome</span>
        <span className={COLUMNS.duration}>Duration</span>
      </div>
    </div>
  );
}

interface Extras {
  preview?: string;
  mark?: ReactNode;
}

function Preview({ text }: { text?: string }): ReactNode {
  return text && <HostileText text={text} layout="line" className="min-w-0 flex-1 text-faint" />;
}

export function StepLine({ step, preview, mark }: Extras & { step: StepView }): ReactNode {
  const { policy, observation, outcome, durationMs, inferred } = step;
  const { icon: Icon, label, tone } = STEP_OUTCOMES[outcome];
  return (
    <span className={clsx(LINE, tone === "danger" && "shadow-[inset_2px_0_var(--color-danger)]")}>
      <span className={clsx(COLUMNS.number, "text-muted")}>{step.step}</span>
      <span className={COLUMNS.tool}>
        <HostileText
          text={step.tool}
          layout="line"
          mono
          className={clsx("font-semibold", outcome === "denied" && "line-through")}
        />
        {mark}
        <span className="@max-3xl:hidden contents">
          <Preview text={preview} />
        </span>
      </span>
      <span className={COLUMNS.effect}>
        <EffectLabel step={step} />
      </span>
      <span className={COLUMNS.rule}>
        {policy ? (
          <>
            <HostileText text={policy.rule} layout="line" className="text-muted text-xs" />
            <HostileText
              text={policy.version}
              layout="line"
              className="max-w-1/2 shrink-0 rounded bg-hover px-1 text-2xs text-muted"
            />
          </>
        ) : (
          <NotRecorded />
        )}
      </span>
      <span className={COLUMNS.observation}>
        {observation ? (
          <code className="font-mono text-2xs text-faint">{shortDigest(observation.digest)}</code>
        ) : (
          <NotRecorded />
        )}
        {inferred.includes("observation") && <Inferred />}
      </span>
      <span className={COLUMNS.outcome}>
        {outcome === "ok" ? (
          <span className="flex items-center gap-1 pl-1.5 text-muted text-xs">
            <Icon className="size-3 text-ok" /> {label}
          </span>
        ) : (
          <WordingBadge {...STEP_OUTCOMES[outcome]} />
        )}
        {inferred.includes("status") && <Inferred />}
      </span>
      <span className={clsx(COLUMNS.duration, "text-faint text-xs")}>
        {durationMs === null ? <span title="Not recorded">–</span> : formatDuration(durationMs)}
      </span>
    </span>
  );
}

export function EventLine({
  icon: Icon,
  title,
  detail,
  tone = "neutral",
  seam,
  preview,
  mark,
}: EventWords & Extras): ReactNode {
  return (
    <span className={clsx(LINE, seam ? [TONES[tone], "border-current/25 border-y border-dashed"] : INK[tone])}>
      <span className={clsx(COLUMNS.number, "flex justify-end")}>
        <Icon className="size-3.5" />
      </span>
      <HostileText text={title} className="shrink-0 font-medium" />
      {detail && <HostileText text={detail} layout="line" className={seam ? "text-muted" : "text-faint"} />}
      {mark}
      <Preview text={preview} />
    </span>
  );
}

export function gapWords({ from, to }: Gap): EventWords {
  const title = from === to ? `Step ${from} is missing` : `Steps ${from} to ${to} are missing`;
  return { icon: Unlink, tone: "warn", seam: true, title, detail: "numbered by the executor, never received" };
}

export const ABSENT_RECORD: EventWords = {
  icon: ShieldX,
  tone: "danger",
  seam: true,
  title: "The record for this row is gone",
};

const OPEN_ENDS: Partial<Record<RunSummary["outcome"], [LucideIcon, Tone, string]>> = {
  running: [Radio, "accent", "Still running"],
  waiting: [CirclePause, "accent", "Waiting to resume"],
  halted: [CirclePause, "warn", "Halted until a resume is approved"],
  resume_refused: [CirclePause, "warn", "Stopped: its resume was refused"],
  restart_required: [CirclePause, "warn", "Stopped: only a new run can go on"],
  stopped_reporting: [CircleDashed, "warn", "Stopped reporting"],
};

export function openEndWords({ outcome, lastHeardAt, source }: RunSummary): EventWords {
  const unfinished = source === "otlp" ? "The trace has not ended" : "The import has not finished";
  const [icon, tone, title] = OPEN_ENDS[outcome] ?? [CircleDashed, "warn", unfinished];
  return { icon, tone, title, seam: true, detail: `no terminal record; last heard ${formatTime(lastHeardAt)}` };
}
