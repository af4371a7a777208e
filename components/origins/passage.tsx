import clsx from "clsx";
import type { ReactNode } from "react";
import { HostileText } from "@/components/ui/hostile-text";
import { maskSecrets } from "@/lib/core/content/secrets";
import type { Excerpt } from "@/lib/core/origins/excerpt";
import { truncate } from "@/lib/core/text";
import { TRUST, type Trust } from "./origin-words";

const BRIEF = 60;

interface PassageProps {
  excerpt: Excerpt;
  trust: Trust;
  /** The value is a secret by its name, whatever it looks like. */
  hideMatch: boolean;
  /** Keeps only the words nearest the match. */
  brief: boolean;
}

/** The text around a value in its source, with the value marked and likely secrets masked. */
export function Passage({ excerpt: { before, match, after }, trust, hideMatch, brief }: PassageProps): ReactNode {
  const masked = maskSecrets(before + (hideMatch ? "•".repeat(match.length) : match) + after);
  const end = before.length + match.length;
  const [lead, tail] = [masked.slice(0, before.length), masked.slice(end)];
  const briefLead = lead.length > BRIEF ? `…${lead.slice(-BRIEF).replace(/^(?:\S*\s|\p{Cs})/u, "")}` : lead;
  return (
    <blockquote
      className={clsx(
        "border-l-2 pl-3 text-muted text-xs leading-5",
        TRUST[trust].rule,
        !brief && "whitespace-pre-line",
      )}
    >
      <HostileText text={brief ? briefLead : lead} />
      <mark className={clsx("inline-block rounded-sm px-0.5 font-semibold leading-4 ring-1", TRUST[trust].mark)}>
        <HostileText text={masked.slice(before.length, end)} />
      </mark>
      <HostileText text={brief ? truncate(tail, BRIEF) : tail} />
    </blockquote>
  );
}
