import { useMutation } from "@tanstack/react-query";
import { FileSearch } from "lucide-react";
import type { ReactNode } from "react";
import { FileButton } from "@/components/ui/file-input";
import { Notice } from "@/components/ui/notice";
import { type Digest, digestHex } from "@/lib/core/crypto";
import { canonicalJson } from "@/lib/core/json/canonical";
import { tryParseJson } from "@/lib/core/json/parse";
import { LIMITS } from "@/lib/core/limits";
import { hashOf } from "./use-content";

const VERDICTS = {
  same: { tone: "ok", words: "This file is the content, byte for byte." },
  same_json: { tone: "ok", words: "This file holds the same JSON, laid out differently." },
  other: { tone: "danger", words: "This file is not the content: its digest differs." },
} as const;

async function compare(file: File, digest: Digest): Promise<keyof typeof VERDICTS> {
  if ((await hashOf(file.stream())) === digestHex(digest)) return "same";
  // JSON is hashed in its canonical form, which is rarely how a file has it.
  const value = file.size <= LIMITS.requestBytes ? tryParseJson(await file.text()) : undefined;
  if (value === undefined) return "other";
  return (await hashOf([new TextEncoder().encode(canonicalJson(value))])) === digestHex(digest) ? "same_json" : "other";
}

/** Tells whether a file is the content behind a digest whose bytes the store does not hold. */
export function FileCheck({ digest }: { digest: Digest }): ReactNode {
  const check = useMutation({ mutationFn: (file: File) => compare(file, digest) });
  const verdict = check.error
    ? ({ tone: "warn", words: "The file could not be read." } as const)
    : check.data && VERDICTS[check.data];
  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center gap-2">
        <FileButton size="sm" onFiles={([file]) => check.mutate(file)}>
          <FileSearch /> {check.isPending ? "Checking…" : "Check a file against this digest"}
        </FileButton>
        <span className="text-faint text-xs">The file stays on your computer.</span>
      </div>
      {verdict && (
        <Notice role="status" tone={verdict.tone}>
          {verdict.words}
        </Notice>
      )}
    </div>
  );
}
