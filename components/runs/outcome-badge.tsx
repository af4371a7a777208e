import {
  Ban,
  Check,
  CircleDashed,
  CirclePause,
  CircleSlash,
  CircleStop,
  CircleX,
  Gauge,
  type LucideIcon,
  OctagonX,
  Radio,
  RotateCcw,
  RotateCw,
  TimerOff,
  WifiOff,
} from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import type { Outcome } from "@/lib/core/run/outcome";

export interface Wording {
  label: string;
  meaning: string;
  tone: Tone;
  icon: LucideIcon;
}

export const OUTCOME_WORDS: Record<Outcome, Wording> = {
  completed: { label: "Completed", meaning: "The executor closed the run as done", tone: "ok", icon: Check },
  running: { label: "Running", meaning: "Open, and heard from lately", tone: "accent", icon: Radio },
  waiting: { label: "Waiting", meaning: "It takes no step until it is resumed", tone: "accent", icon: CirclePause },
  halted: { label: "Halted", meaning: "A person stopped it", tone: "warn", icon: OctagonX },
  resume_refused: {
    label: "Resume refused",
    meaning: "The gate or an approver turned down its request to go on",
    tone: "danger",
    icon: CircleStop,
  },
  restart_required: {
    label: "Must restart",
    meaning: "A constraint that it accepted was withdrawn, so only a new run can go on",
    tone: "danger",
    icon: RotateCcw,
  },
  stopped_reporting: {
    label: "Stopped reporting",
    meaning: "It went silent without a terminal record",
    tone: "warn",
    icon: WifiOff,
  },
  error: { label: "Failed", meaning: "It ended with an error", tone: "danger", icon: CircleX },
  timeout: { label: "Timed out", meaning: "It ran out of time", tone: "danger", icon: TimerOff },
  budget_exhausted: { label: "Budget spent", meaning: "It ran out of budget", tone: "danger", icon: Gauge },
  policy_denied: { label: "Ended by policy", meaning: "A denial ended it", tone: "danger", icon: Ban },
  cancelled: { label: "Cancelled", meaning: "The executor called it off", tone: "neutral", icon: CircleSlash },
  superseded: { label: "Restarted", meaning: "Another run took its place", tone: "neutral", icon: RotateCw },
  not_recorded: {
    label: "Not recorded",
    meaning: "Its source does not say how it ended",
    tone: "neutral",
    icon: CircleDashed,
  },
};

export function WordingBadge({ label, meaning, tone, icon }: Wording): ReactNode {
  return (
    <Badge tone={tone} icon={icon} title={meaning}>
      {label}
    </Badge>
  );
}

export function OutcomeBadge({ outcome }: { outcome: Outcome }): ReactNode {
  return <WordingBadge {...OUTCOME_WORDS[outcome]} />;
}
