import clsx from "clsx";
import type { ReactNode } from "react";
import { Digest } from "@/components/ui/digest";
import { HostileText } from "@/components/ui/hostile-text";
import { Notice } from "@/components/ui/notice";
import { ScrollArea } from "@/components/ui/scroll-area";
import { Time } from "@/components/ui/time";
import { linesOfPolicy } from "@/lib/core/policies/diff";
import type { LineSpan, PolicyText } from "@/lib/core/policies/views";
import { visibleText } from "@/lib/core/text";

interface Stretch {
  first: number;
  lines: string[];
  isMarked: boolean;
}

/** The text cut where a span begins or ends, so that a long one is a few elements and not one a line. */
function stretchesOf(text: string, spans: readonly LineSpan[]): Stretch[] {
  const lines = linesOfPolicy(text);
  const marked = new Array<boolean>(lines.length).fill(false);
  for (const [first, last] of spans) marked.fill(true, first - 1, last);
  const starts = [...marked.keys()].filter((index) => marked[index] !== marked[index - 1]);
  return starts.map((start, at) => ({
    first: start + 1,
    lines: lines.slice(start, starts[at + 1]),
    isMarked: marked[start] === true,
  }));
}

/** A version's text, with the lines of `rule` marked. */
export function PolicySource({ policy, rule }: { policy: PolicyText; rule?: string }): ReactNode {
  const { text, rules, version, digest, registeredAt, registeredBy, altered } = policy;
  const stretches = stretchesOf(text, rules.find(({ id }) => id === rule)?.spans ?? []);
  const anchor = stretches.find(({ isMarked }) => isMarked);
  return (
    <>
      <div className="flex flex-col gap-2 border-b px-4 py-2">
        <p className="text-faint text-xs">
          Version <HostileText text={version} mono className="text-fg" />, registered{" "}
          {registeredAt && <Time value={registeredAt} />} by <HostileText text={registeredBy ?? "someone unknown"} />.
          SHA-256 <Digest value={digest} />
        </p>
        {rule && !anchor && !altered && (
          <Notice tone="warn">
            This text does not state the rule <HostileText text={rule} mono />.
          </Notice>
        )}
      </div>
      <ScrollArea aria-label="Policy text" className="py-2 font-mono text-xs leading-5">
        <div className="w-max min-w-full">
          {stretches.map((stretch) => {
            const { first, lines, isMarked } = stretch;
            const Text = isMarked ? "mark" : "span";
            return (
              <div
                key={first}
                id={stretch === anchor ? "rule" : undefined}
                className={clsx(
                  "flex scroll-mt-56 border-l-2",
                  isMarked ? "border-accent bg-accent-soft" : "border-transparent",
                )}
              >
                <pre aria-hidden className="w-14 shrink-0 select-none pr-4 text-right text-muted">
                  {lines.map((_, index) => first + index).join("\n")}
                </pre>
                <pre dir="ltr" className="pr-4">
                  <Text className="bg-transparent text-fg">{visibleText(lines.join("\n"))}</Text>
                </pre>
              </div>
            );
          })}
        </div>
      </ScrollArea>
    </>
  );
}
