import { type Change, diffWordsWithSpace } from "diff";
import type { ReactNode } from "react";
import { HostileText } from "./hostile-text";

// A diff costs the square of its edits. Past this many, the texts are shown as one replaced by the other.
const MAX_EDITS = 1000;

type Part = Pick<Change, "value"> & Partial<Pick<Change, "added" | "removed">>;

function DiffPart({ value, added, removed }: Part): ReactNode {
  const text = <HostileText text={value} />;
  if (added)
    return <ins className="rounded-xs bg-ok-soft text-ok underline underline-offset-2 [del+&]:ml-1">{text}</ins>;
  if (removed) return <del className="rounded-xs bg-danger-soft text-danger">{text}</del>;
  return text;
}

/** Removed words are struck through and added ones underlined. */
export function WordDiff({ before, after }: { before: string; after: string }): ReactNode {
  const parts: Part[] = diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS }) ?? [
    { value: before, removed: true },
    { value: after, added: true },
  ];
  return (
    <p className="whitespace-pre-wrap leading-6">
      {parts.map((part, position) => (
        <DiffPart key={position} {...part} />
      ))}
    </p>
  );
}
