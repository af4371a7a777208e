import { Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { AutoRefresh } from "@/components/ui/auto-refresh";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/core/text";

/** Says that the figures on a page are behind, and renders it again until they are not. */
export function UncountedNotice({ waiting }: { waiting: number }): ReactNode {
  return (
    waiting > 0 && (
      <Notice icon={Hourglass}>
        The latest records of {plural(waiting, "run")} are not counted yet.
        <AutoRefresh />
      </Notice>
    )
  );
}
