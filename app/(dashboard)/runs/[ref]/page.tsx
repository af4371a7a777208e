import { ArchiveX } from "lucide-react";
import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { signedInPage } from "@/app/_server/page";
import { whyNot } from "@/app/_server/visit";
import { AccessPrompt } from "@/components/content/access-prompt";
import { ExportButton } from "@/components/evidence/export-button";
import { RunResponse } from "@/components/halts/run-response";
import { DamageBoundary } from "@/components/run/damage-boundary";
import { RunNotices } from "@/components/run/integrity-status";
import { IntentTab } from "@/components/run/intent/intent-tab";
import { MoreMenu } from "@/components/run/more-menu";
import { RunProvider } from "@/components/run/run-context";
import { RunHeader } from "@/components/run/run-header";
import { TimelineTab } from "@/components/run/timeline-tab";
import { runHref } from "@/components/runs/links";
import { ScoreBadges } from "@/components/scores/score-badges";
import { InProject } from "@/components/shell/current-project";
import { withQuery } from "@/components/shell/href";
import { EmptyState } from "@/components/ui/empty-state";
import { Tabs } from "@/components/ui/tabs";
import { isIntentlogError } from "@/lib/core/errors";
import { checksOnOpening } from "@/lib/core/timeline/check-schedule";
import { briefScores } from "@/lib/features/scores/brief-scores";
import { getRun } from "@/lib/features/timeline/get-run";
import { listRelatives } from "@/lib/features/timeline/list-relatives";
import { locate } from "@/lib/features/timeline/locate";
import { resumeLeads } from "@/lib/features/timeline/resume-leads";
import { can } from "@/lib/server/actor";
import { firstWindows, wholeNumber } from "./first-windows";
import { scoresTab } from "./scores-tab";

export const metadata: Metadata = { title: "Run" };

export default signedInPage<{ ref: string }>(
  ({ ref }) => runHref(ref),
  async ({ ctx, actor, params: { ref }, query }) => {
    const run = await getRun(ctx, actor, ref, { check: false }).catch((error: unknown) => {
      if (isIntentlogError(error, "run_removed")) return error;
      throw error;
    });
    if (run instanceof Error) {
      return (
        <EmptyState icon={ArchiveX} as="h1" title="This run was removed">
          {run.message}
        </EmptyState>
      );
    }
    const position = wholeNumber(query.position);
    if (position !== undefined) {
      const { entry = 0, step = null } = (await locate(ctx, actor, ref, { position })) ?? {};
      redirect(withQuery(runHref(ref), step === null ? { entry: String(entry) } : { step: String(step) }));
    }
    const showsIntent = query.tab === "intent";
    const showsScores = query.tab === "scores";
    const showsTimeline = !showsIntent && !showsScores;
    const [leads, relatives, windows, { [ref]: scores = [] }] = await Promise.all([
      resumeLeads(ctx, actor, ref),
      listRelatives(ctx, actor, run),
      showsTimeline ? firstWindows({ ctx, actor }, run, query) : {},
      briefScores(ctx, [run]),
    ]);
    const tabs = [
      { label: "Timeline", href: runHref(ref), current: showsTimeline },
      { label: "Intent", href: `${runHref(ref)}?tab=intent`, current: showsIntent },
      { label: "Scores", href: `${runHref(ref)}?tab=scores`, current: showsScores },
    ];
    return (
      <RunProvider rendered={run} checkNow={checksOnOpening(run, ctx.now().getTime())}>
        <InProject id={run.project} />
        <div className="lg:-my-2 flex min-h-[calc(100dvh-5rem)] flex-col gap-3 lg:min-h-[calc(100dvh-2rem)]">
          <RunHeader
            relatives={relatives}
            actions={
              <>
                <RunResponse request={leads.request} />
                <ExportButton
                  project={run.project}
                  refs={[ref]}
                  noContent={whyNot(actor, "content.read", run.project)}
                />
                <MoreMenu
                  project={run.project}
                  runRef={ref}
                  hasEffects={leads.hasEffects}
                  mayGovern={can(actor, "data.govern", run.project)}
                />
              </>
            }
          />
          <RunNotices />
          <div className="-mt-2 flex flex-wrap items-center justify-between gap-x-6 gap-y-2 sm:shadow-[inset_0_-1px_var(--color-line)]">
            <div className="flex min-w-0 items-center gap-2 overflow-hidden">
              <Tabs label="Views of this run" tabs={tabs} />
              <ScoreBadges scores={scores} most={3} />
            </div>
            <AccessPrompt />
          </div>
          {showsIntent && (
            <DamageBoundary>
              <IntentTab />
            </DamageBoundary>
          )}
          {showsScores && (await scoresTab({ ctx, actor }, run))}
          {showsTimeline && <TimelineTab rendered={{ records: run.records, windows }} />}
        </div>
      </RunProvider>
    );
  },
);
