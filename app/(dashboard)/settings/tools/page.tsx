import { Eye, Pencil, Wrench } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { whyNot } from "@/app/_server/visit";
import { correctEffectAction } from "@/app/(dashboard)/settings/actions";
import { settingsPage } from "@/app/(dashboard)/settings/settings-page";
import { runsHref } from "@/components/runs/links";
import { ActionForm, SubmitButton } from "@/components/ui/action-form";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import { type Column, Table } from "@/components/ui/table";
import { listTools, type ToolView } from "@/lib/features/tools/list-tools";

export const metadata: Metadata = { title: "Tools" };

function Correction({
  project,
  disabledReason,
  tool,
  guess,
  effectBasis,
}: ToolView & { project: string; disabledReason?: string }): ReactNode {
  const opposite = guess === "read" ? "write" : "read";
  const effect = effectBasis === "corrected" ? "" : opposite;
  return (
    <ActionForm
      action={correctEffectAction}
      values={{ project, tool: JSON.stringify(tool), effect }}
      className="items-end"
    >
      <SubmitButton variant="secondary" size="sm" className="w-32" disabledReason={disabledReason}>
        {effect ? `Treat as a ${effect}` : "Use the guess"}
      </SubmitButton>
    </ActionForm>
  );
}

export default settingsPage("/settings/tools", async ({ ctx, actor }) => {
  const { project } = actor;
  const tools = await listTools(ctx, actor);
  const disabledReason = whyNot(actor, "runs.import");
  const columns: Column<ToolView>[] = [
    {
      header: "Tool",
      className: "w-1/2 min-w-48",
      cell: ({ tool }) => (
        <Link href={runsHref(project, { tool })} className="hover:text-accent hover:underline">
          <HostileText text={tool} mono />
        </Link>
      ),
    },
    {
      header: "In imports and traces",
      cell: ({ effect }) =>
        effect === "read" ? (
          <Badge icon={Eye}>Reads</Badge>
        ) : (
          <Badge tone="accent" icon={Pencil}>
            Writes
          </Badge>
        ),
    },
    {
      header: "Basis",
      className: "whitespace-nowrap",
      cell: ({ effectBasis }) =>
        effectBasis === "corrected" ? (
          "Corrected by a member"
        ) : (
          <span className="text-faint">Guessed from its name</span>
        ),
    },
    {
      header: "Correction",
      hideHeader: true,
      cell: (tool) => <Correction {...{ project, disabledReason, ...tool }} />,
    },
  ];
  return (
    <Section
      title="Tools"
      description="A transcript or a trace may not say whether a tool reads or writes, so it is guessed. These settings apply only there: a step whose executor declared its effect keeps it."
      flush
    >
      {tools.length > 0 ? (
        <Table label="Tools" columns={columns} rows={tools} rowKey={({ tool }) => tool} />
      ) : (
        <EmptyState icon={Wrench} as="h3" title="No tools yet">
          A tool is listed here once a run has called it.
        </EmptyState>
      )}
    </Section>
  );
});
