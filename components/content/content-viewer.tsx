"use client";

import clsx from "clsx";
import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { DigestPivot } from "@/components/search/pivot-links";
import { Button } from "@/components/ui/button";
import { Digest } from "@/components/ui/digest";
import { HostileText } from "@/components/ui/hostile-text";
import type { ContentView } from "@/lib/core/content/ref";
import { formatBytes } from "@/lib/core/limits";
import { Locked } from "./access-prompt";
import { ContentBody, type ViewChoice } from "./content-body";
import { useAccessTo, useContentScope } from "./content-scope";
import { FileCheck } from "./file-check";
import { runApiUrl } from "./run-api";
import { stateWords } from "./state-words";
import { type Extent, LOADED_UNASKED, PART_BYTES, useContent } from "./use-content";

interface ViewerProps extends ViewChoice {
  label: string;
  content: ContentView;
  /** Badges or links beside the label. */
  aside?: ReactNode;
}

function Readable({ label, content, ...choice }: Omit<ViewerProps, "aside">): ReactNode {
  const [extent, setExtent] = useState<Extent>(content.size <= LOADED_UNASKED ? "whole" : "none");
  const { data, error, refetch } = useContent(content, extent);
  return (
    <>
      {data && <ContentBody label={label} content={content} loaded={data} {...choice} />}
      {error && (
        <p role="alert" className="px-3 py-2 text-danger">
          {error.message}{" "}
          <button type="button" className="link" onClick={() => refetch()}>
            Try again
          </button>
        </p>
      )}
      {!data && !error && extent !== "none" && <p className="h-17 px-3 py-2 text-faint text-xs">Loading…</p>}
      {extent !== "whole" && (
        <div className={clsx("flex flex-wrap gap-2 p-2", data && "border-t")}>
          {extent === "none" && (
            <Button size="sm" onClick={() => setExtent("part")}>
              Show the first {formatBytes(PART_BYTES)}
            </Button>
          )}
          <Button size="sm" onClick={() => setExtent("whole")}>
            Load all {formatBytes(content.size)} and check the hash
          </Button>
        </div>
      )}
    </>
  );
}

/** The content behind one digest, or why it cannot be shown. It goes inside a `ContentScope`. */
export function ContentViewer({ label, content, aside, ...choice }: ViewerProps): ReactNode {
  const { runRef } = useContentScope();
  const { digest, size, type, state } = content;
  const isOpen = useAccessTo(digest) === "open";
  const isAvailable = state === "available";
  if (content.withheld === "not_recorded") {
    return (
      <section aria-label={label} className="flex min-h-6 items-center gap-x-2">
        <h3 className="font-semibold">{label}</h3>
        <p className="text-faint">Not recorded</p>
      </section>
    );
  }
  return (
    <section aria-label={label} className="min-w-0">
      <header className="mb-1 flex min-h-6 flex-wrap items-center gap-x-2">
        <h3 className="font-semibold">{label}</h3>
        {aside}
        <span className="ml-auto flex items-center text-faint text-xs">
          {type?.includes("/") && <HostileText text={type} className="mr-2" />}
          <span className="mr-2 tabular-nums">{formatBytes(size)}</span>
          <Digest value={digest} />
          <DigestPivot digest={digest} />
          {isAvailable && isOpen && (
            <a
              href={runApiUrl(runRef, `/content/${digest}`)}
              download
              aria-label={`Download ${label}`}
              title="Download the exact bytes"
              className="grid size-6 place-items-center rounded hover:bg-hover hover:text-fg"
            >
              <Download className="size-3.5" />
            </a>
          )}
        </span>
      </header>
      <div className="rounded-md border bg-subtle">
        {isAvailable && isOpen ? (
          <Readable key={digest} label={label} content={content} {...choice} />
        ) : (
          <div className="flex flex-col gap-2 px-3 py-2">
            {isAvailable ? (
              <Locked />
            ) : (
              <p className={clsx(state === "missing" && "text-danger")}>{stateWords(content)}.</p>
            )}
            {!isAvailable && <FileCheck key={digest} digest={digest} />}
          </div>
        )}
      </div>
      {isAvailable && <p className="mt-1 text-2xs text-faint">{stateWords(content)}</p>}
    </section>
  );
}
