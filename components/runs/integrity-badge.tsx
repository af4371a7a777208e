import { ShieldCheck, ShieldEllipsis, ShieldQuestionMark, ShieldX } from "lucide-react";
import type { ReactNode } from "react";
import type { Integrity } from "@/lib/core/run/outcome";
import { type Wording, WordingBadge } from "./outcome-badge";

export const INTEGRITY_WORDS: Record<Integrity, Wording> = {
  verified: { label: "Verified", meaning: "Every record matches the signed seal", tone: "ok", icon: ShieldCheck },
  intact: {
    label: "Intact so far",
    meaning: "The records hold together, but no seal covers them yet",
    tone: "neutral",
    icon: ShieldEllipsis,
  },
  broken: { label: "Broken", meaning: "A record was changed or removed", tone: "danger", icon: ShieldX },
  unchecked: {
    label: "Not checked",
    meaning: "Its latest records have not been checked yet",
    tone: "warn",
    icon: ShieldQuestionMark,
  },
};

interface Props {
  integrity: Integrity;
  reconstructed?: boolean;
}

export function IntegrityBadge({ integrity, reconstructed }: Props): ReactNode {
  const words = INTEGRITY_WORDS[integrity];
  if (!reconstructed || integrity !== "verified") return <WordingBadge {...words} />;
  return (
    <WordingBadge
      {...words}
      label="Unchanged since import"
      meaning="It came as a file or a trace, after its steps had run. Nothing vouches for it before that"
    />
  );
}
