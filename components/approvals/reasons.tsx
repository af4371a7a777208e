import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { HostileText } from "@/components/ui/hostile-text";
import type { GateReason, Verdict } from "@/lib/core/resume/verdict";
import { groupReasons, REASON_WORDS } from "./words";

const SUBJECTS_SHOWN = 12;

const TONES: Record<Verdict, Tone> = {
  continue: "ok",
  replan: "neutral",
  approval: "warn",
  restart: "danger",
  refuse: "danger",
};

export function ReasonBadges({ reasons }: { reasons: readonly GateReason[] }): ReactNode {
  if (reasons.length === 0) return <span className="text-faint">Nothing has changed</span>;
  return (
    <span className="flex flex-wrap gap-1">
      {groupReasons(reasons).map(({ code, verdict }) => (
        <Badge key={code} tone={TONES[verdict]}>
          {REASON_WORDS[code].label}
        </Badge>
      ))}
    </span>
  );
}

export function ReasonList({ reasons }: { reasons: readonly GateReason[] }): ReactNode {
  return (
    <ul className="grid items-baseline gap-x-3 gap-y-3 sm:gap-y-1.5 sm:grid-cols-[max-content_1fr]">
      {groupReasons(reasons).map(({ code, verdict, subjects }) => {
        const { label, sentence, namesSubject = true } = REASON_WORDS[code];
        const more = subjects.length - SUBJECTS_SHOWN;
        return (
          <li key={code} className="col-span-full grid grid-cols-subgrid gap-y-0.5 items-baseline justify-items-start">
            <Badge tone={TONES[verdict]}>{label}</Badge>
            <span>
              {sentence} {namesSubject && <HostileText mono text={subjects.slice(0, SUBJECTS_SHOWN).join(", ")} />}
              {namesSubject && more > 0 && ` and ${more.toLocaleString("en-US")} more`}
            </span>
          </li>
        );
      })}
    </ul>
  );
}
