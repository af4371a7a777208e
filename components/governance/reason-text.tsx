import { Eraser } from "lucide-react";
import type { ReactNode } from "react";
import { projectHref } from "@/components/shell/href";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import type { Reason } from "@/lib/core/governance/views";

interface ReasonProps {
  project: string;
  reason: Reason;
  /** False for a reader who may not erase. */
  erasable?: boolean;
}

/** A reason may name someone, so each has a way to erase it. */
export function ReasonText({ project, reason: { text, digest }, erasable = true }: ReasonProps): ReactNode {
  if (text === null) return <span className="text-faint">The words are no longer stored</span>;
  return (
    <>
      <HostileText text={text} />
      {erasable && (
        <Link
          href={projectHref(project, "/governance/erasures", { digest })}
          aria-label="Erase these words"
          title="Erase these words"
          className="inline-grid size-6 place-items-center align-middle text-faint hover:text-fg print:hidden"
        >
          <Eraser className="size-3" />
        </Link>
      )}
    </>
  );
}
