import clsx from "clsx";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { HostileText } from "@/components/ui/hostile-text";
import { ScrollArea } from "@/components/ui/scroll-area";
import type { DiffLine, PolicyDiff } from "@/lib/core/policies/views";
import { plural, visibleText } from "@/lib/core/text";

const LINES_SHOWN = 4_000;

const LINE_LOOKS = {
  added: { Text: "ins", sign: "+", look: "bg-ok-soft" },
  removed: { Text: "del", sign: "−", look: "bg-danger-soft" },
  kept: { Text: "span", sign: "", look: "" },
} as const;

const RULE_CHANGES = [
  ["added", "Added", "ok"],
  ["removed", "Removed", "danger"],
  ["changed", "Changed", "warn"],
] as const;

function Line({ change, text, before, after, startsHunk }: DiffLine & { startsHunk: boolean }): ReactNode {
  const { Text, sign, look } = LINE_LOOKS[change];
  return (
    <div
      className={clsx("flex whitespace-pre", look, startsHunk && "not-first:mt-2 not-first:border-t not-first:pt-2")}
    >
      <span aria-hidden className="select-none pr-3 text-muted">
        {[before, after].map((line) => String(line ?? "").padStart(6)).join("")} {sign.padStart(2)}
      </span>
      <Text dir="ltr" className="pr-4 no-underline">
        {visibleText(text)}
      </Text>
    </div>
  );
}

export function PolicyChanges({ rules, hunks }: PolicyDiff): ReactNode {
  const lines = hunks.flatMap((hunk) => hunk.map((line, index) => ({ ...line, startsHunk: index === 0 })));
  if (lines.length === 0) return <p className="px-4 py-8 text-center text-faint">The two texts are the same.</p>;
  return (
    <>
      <ul aria-label="Changed rules" className="flex flex-col gap-1.5 border-b px-4 py-3 empty:hidden">
        {RULE_CHANGES.filter(([kind]) => rules[kind].length > 0).map(([kind, word, tone]) => (
          <li key={kind}>
            <Badge tone={tone}>{word}</Badge> <HostileText text={rules[kind].join(", ")} mono />
          </li>
        ))}
      </ul>
      <ScrollArea aria-label="Changed lines" className="py-2 font-mono text-xs leading-5">
        <div className="w-max min-w-full">
          {lines.slice(0, LINES_SHOWN).map((line) => (
            <Line key={`${line.before} ${line.after}`} {...line} />
          ))}
        </div>
      </ScrollArea>
      {lines.length > LINES_SHOWN && (
        <p className="border-t px-4 py-2 text-faint text-xs">
          {plural(lines.length - LINES_SHOWN, "more line")} not shown. The API has the whole diff.
        </p>
      )}
    </>
  );
}
