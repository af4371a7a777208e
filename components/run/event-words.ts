import {
  Bookmark,
  Bot,
  CircleCheck,
  CircleHelp,
  CirclePause,
  CirclePlay,
  FileCheck,
  Flag,
  Info,
  KeyRound,
  Link2,
  Link2Off,
  type LucideIcon,
  OctagonX,
  Play,
  RotateCw,
  Route,
  Settings2,
  ShieldX,
  Target,
  ThumbsDown,
  ThumbsUp,
  Undo2,
  User,
} from "lucide-react";
import { groupReasons, REASON_WORDS } from "@/components/approvals/words";
import { OUTCOME_WORDS } from "@/components/runs/outcome-badge";
import type { Tone } from "@/components/ui/badge";
import type { GateReason, Verdict } from "@/lib/core/resume/verdict";
import type { RunSummary, TimelineEntry } from "@/lib/core/run/views";
import { plural } from "@/lib/core/text";
import { STEP_OUTCOMES } from "./step-words";

export type ShownRecord = Extract<TimelineEntry, { kind: "event" }>["record"];

type Described = Extract<ShownRecord["event"], { type: "run.described" }>;
type Provenance = Pick<RunSummary, "source" | "termination">;

export interface EventWords {
  icon: LucideIcon;
  title: string;
  /** Structure only, and possibly hostile. */
  detail?: string;
  tone?: Tone;
  /** Drawn across the timeline, because the run stopped, changed hands or ended here. */
  seam?: boolean;
}

const SPEAKERS = {
  system: { icon: Settings2, title: "System" },
  user: { icon: User, title: "User" },
  assistant: { icon: Bot, title: "Assistant" },
};

const AUTHORITIES = { grant: "Used a grant", budget: "Spent from a budget", session: "Acted for a session" };

const VERDICTS: Record<Verdict, { title: string; tone: Tone }> = {
  continue: { title: "may go on", tone: "accent" },
  replan: { title: "must replan first", tone: "accent" },
  approval: { title: "needs approval", tone: "warn" },
  restart: { title: "must restart", tone: "danger" },
  refuse: { title: "refused", tone: "danger" },
};

const because = (reasons: GateReason[]): string =>
  groupReasons(reasons)
    .map(({ code }) => REASON_WORDS[code].label.toLowerCase())
    .join(", ");

const UNREADABLE: EventWords = { icon: ShieldX, tone: "danger", title: "This record cannot be read" };

function describedIn({ taskId, goal, agent, model, principal, subjects }: Described): string {
  const named = Object.entries({ task: taskId, goal, agent, model, principal, subjects }).filter(([, value]) => value);
  return named.map(([what]) => what).join(", ");
}

function wordsOf({ event }: ShownRecord, { source, termination }: Provenance): EventWords {
  switch (event.type) {
    case "run.started":
      return { icon: Play, title: "Run started" };
    case "run.described":
      return { icon: Info, title: "Named by a later span", detail: describedIn(event) };
    case "message":
      return SPEAKERS[event.role];
    case "checkpoint": {
      const detail = `${plural(event.constraints.length, "constraint")}, ${plural(event.obligations.length, "open obligation")}`;
      return { icon: Bookmark, title: "Checkpoint", detail };
    }
    case "goal.amended":
      return { icon: Target, tone: "accent", title: "Goal amended" };
    case "constraint.accepted":
      return {
        icon: Link2,
        tone: "accent",
        title: "Constraint accepted",
        detail: `${event.constraintId} from ${event.source}`,
      };
    case "constraint.released":
      return {
        icon: Link2Off,
        tone: "warn",
        title: "Constraint released",
        detail: `${event.constraintId} from ${event.source}`,
      };
    case "authority.used":
      return {
        icon: KeyRound,
        tone: "warn",
        title: `${AUTHORITIES[event.kind] ?? UNREADABLE.title}`,
        detail: `${event.name}`,
      };
    case "replan":
      return {
        icon: Route,
        tone: "accent",
        title: "Replanned",
        detail: event.dropped?.length ? `dropped what step ${event.dropped.join(", ")} saw` : undefined,
      };
    case "effect.settled":
      return {
        icon: CircleCheck,
        tone: "accent",
        title: `Step ${event.step} settled`,
        detail: STEP_OUTCOMES[event.status].label,
      };
    case "step.result":
    case "step.dispatched":
      return { icon: CircleHelp, tone: "warn", title: `A record of step ${event.step} is out of place` };
    case "run.halted":
      return { icon: OctagonX, tone: "warn", seam: true, title: "Halted by a person" };
    case "resume.requested": {
      const { title, tone } = VERDICTS[event.verdict];
      return {
        icon: CirclePause,
        tone,
        seam: true,
        title: `Asked to resume: ${title}`,
        detail: because(event.reasons),
      };
    }
    case "resume.decided":
      return event.decision === "approved"
        ? { icon: ThumbsUp, tone: "ok", seam: true, title: "Resume approved" }
        : { icon: ThumbsDown, tone: "danger", seam: true, title: "Resume rejected" };
    case "resume.voided":
      return {
        icon: Undo2,
        tone: "warn",
        seam: true,
        title: "The request to resume no longer holds",
        detail: because(event.reasons),
      };
    case "resume.claimed": {
      const detail = `earlier workers are shut out${event.owes.includes("replan") ? "; it must replan before it writes" : ""}`;
      return { icon: CirclePlay, tone: "accent", seam: true, title: `Resumed at step ${event.nextStep}`, detail };
    }
    case "run.restarted":
      return {
        icon: RotateCw,
        tone: "accent",
        seam: true,
        title: "Restarted as another run",
      };
    case "run.ended": {
      const { label, tone } = OUTCOME_WORDS[event.reason];
      return { icon: Flag, tone, seam: true, title: `Run ended: ${label.toLowerCase().replace(/^ended /, "")}` };
    }
    case "import.completed":
      return {
        icon: FileCheck,
        tone: "neutral",
        seam: true,
        title: source === "otlp" ? "End of the trace" : "End of the import",
        detail: termination ? undefined : "how the run ended was not recorded",
      };
  }
}

/** A record in the reader's words. One that was tampered with may have any shape, and still gets a row. */
export function eventWords(record: ShownRecord, run: Provenance): EventWords {
  try {
    const words = wordsOf(record, run);
    return words.title ? words : UNREADABLE;
  } catch {
    return UNREADABLE;
  }
}
