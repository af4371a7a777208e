import type { Metadata } from "next";
import { type ReactNode, Suspense } from "react";
import type { Visit } from "@/app/_server/visit";
import { BandChart } from "@/components/governance/band-chart";
import { PolicyNotices } from "@/components/governance/policy-notices";
import { runHref } from "@/components/runs/links";
import { projectHref } from "@/components/shell/href";
import { Card, Section } from "@/components/ui/card";
import { formatCount } from "@/components/ui/count";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { type Column, RowLink, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { describeAmount, describeCoverage } from "@/lib/core/governance/inventory";
import { formatBytes } from "@/lib/core/limits";
import { plural } from "@/lib/core/text";
import { type ExpiringCheckpoint, expiringCheckpoints } from "@/lib/features/retention/expiring-checkpoints";
import { getPolicy } from "@/lib/features/retention/get-policy";
import { getInventory } from "@/lib/features/retention/take-stock";
import { listSweeps, type SweptDay } from "@/lib/features/sweep/sweep";
import { governancePage } from "./governance-page";

export const metadata: Metadata = { title: "Governance" };

const EXPIRING: Column<ExpiringCheckpoint>[] = [
  {
    header: "Run",
    cell: ({ ref, runId }) => (
      <RowLink href={runHref(ref)}>
        <HostileText text={runId} mono />
      </RowLink>
    ),
  },
  { header: "Checkpoint expires", cell: ({ expiresAt }) => <Time value={expiresAt} precision="minute" /> },
];

const SWEPT: Column<SweptDay>[] = [
  { header: "Day", cell: ({ day }) => <Time value={day} precision="day" /> },
  { header: "Policy then", cell: ({ policyVersion }) => `Version ${policyVersion}` },
  { header: "Content removed", align: "right", cell: describeAmount },
  { header: "Runs removed", align: "right", cell: ({ removedRuns }) => formatCount(removedRuns) },
];

async function Stock({ ctx, actor, atLength }: Visit & { atLength: boolean }): Promise<ReactNode> {
  const inventory = await getInventory(ctx, actor, atLength ? { seconds: 60 } : {});
  const { live, held, unswept, byAge, byTimeLeft, complete } = inventory;
  const totals = [
    ["Readable content", live, "inside their window, or held"],
    ["Under a legal hold", held, "kept until the release"],
    ["Expired, not yet swept", unswept, "that nobody can read"],
  ] as const;
  return (
    <>
      {!complete && (
        <Notice tone="warn" title="This count is partial">
          {describeCoverage(inventory)}{" "}
          {!atLength && (
            <Link href={projectHref(actor.project, "/governance", { count: "all" })} className="link">
              Count for up to a minute
            </Link>
          )}
        </Notice>
      )}
      <ul aria-label="Totals" className="grid gap-px overflow-hidden rounded-lg border bg-line sm:grid-cols-3">
        {totals.map(([label, { pieces, bytes }, note]) => (
          <li key={label} className="flex flex-col gap-0.5 bg-surface px-4 py-3">
            <span className="font-medium text-muted text-xs">{label}</span>
            <span className="font-semibold text-2xl tabular-nums tracking-tight">{formatBytes(bytes)}</span>
            <span className="text-faint text-xs">
              {plural(pieces, "piece")} {note}
            </span>
          </li>
        ))}
      </ul>
      <div className="grid gap-4 xl:grid-cols-2">
        <Section title="By class and age" description="Readable content, by the time since it was received.">
          <BandChart
            label="Content by age"
            bands={byAge}
            empty={complete ? "This project holds no content." : "The runs that were counted hold no content."}
          />
        </Section>
        <Section
          title="What expires next"
          description="The same content, less what is held, by the time that it has left."
        >
          <BandChart
            label="Content by time left"
            bands={byTimeLeft}
            empty={complete ? "Nothing is due to expire." : "Nothing that was counted is due to expire."}
          />
        </Section>
      </div>
    </>
  );
}

export default governancePage("/governance", async ({ ctx, actor, query }) => {
  const [policy, expiring, sweeps] = await Promise.all([
    getPolicy(ctx, actor),
    expiringCheckpoints(ctx, actor),
    listSweeps(ctx, actor),
  ]);
  return (
    <>
      <PolicyNotices project={actor.project} policy={policy} now={ctx.now()} />
      {expiring.length > 0 && (
        <Section
          title="Open runs about to lose their checkpoint"
          description="After that, a run can go on only by replanning, with approval. Resume it, end it or place a hold."
          flush
        >
          <Table label="Expiring checkpoints" columns={EXPIRING} rows={expiring} rowKey={({ ref }) => ref} />
        </Section>
      )}
      <Suspense fallback={<Card className="grid h-96 place-items-center text-faint">Counting the content…</Card>}>
        <Stock ctx={ctx} actor={actor} atLength={query.count === "all"} />
      </Suspense>
      <Section
        title="Removed by the sweep"
        description="It runs every five minutes. The audit chain has each batch, run by run."
        flush
      >
        {sweeps.length > 0 ? (
          <Table
            label="Sweeps"
            columns={SWEPT}
            rows={sweeps}
            rowKey={({ day, policyVersion }) => `${day}/${policyVersion}`}
          />
        ) : (
          <p className="p-4 text-faint">The sweep has had nothing to remove yet.</p>
        )}
      </Section>
    </>
  );
});
