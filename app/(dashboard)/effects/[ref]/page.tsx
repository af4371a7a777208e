import type { Metadata } from "next";
import { signedInPage } from "@/app/_server/page";
import { settleAction } from "@/app/(dashboard)/approvals/actions";
import { EffectsSection } from "@/components/approvals/effects-section";
import { runHref } from "@/components/runs/links";
import { InProject } from "@/components/shell/current-project";
import { HostileText } from "@/components/ui/hostile-text";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { listEffects } from "@/lib/features/effects/list-effects";

export const metadata: Metadata = { title: "Effects" };

export default signedInPage<{ ref: string }>(
  ({ ref }) => `/effects/${ref}`,
  async ({ ctx, actor, params: { ref } }) => {
    const { runId, project, hasMoreDoubts, ...list } = await listEffects(ctx, actor, ref);
    return (
      <>
        <InProject id={project} />
        <PageHeader
          trail={[{ label: <HostileText text={`Run ${runId}`} />, href: runHref(ref) }]}
          title="Effects of this run"
          description="Each of these may happen only once, across crashes and restarts."
        />
        {hasMoreDoubts && (
          <Notice tone="warn" title="More effects are in doubt">
            These are the oldest {list.effects.doubts.length}. The next ones appear as these are settled.
          </Notice>
        )}
        {!list.texts && (
          <Notice title="Arguments are hidden">
            They are content. Someone with a role that may read it opens them by giving a reason on the run's page.
          </Notice>
        )}
        <EffectsSection {...list} runRef={ref} settle={settleAction} />
      </>
    );
  },
);
