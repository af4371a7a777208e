import { Plus } from "lucide-react";
import type { Metadata } from "next";
import { whyNot } from "@/app/_server/visit";
import { loadSamplesAction } from "@/app/(dashboard)/actions";
import { createProjectAction } from "@/app/(dashboard)/settings/actions";
import { settingsPage } from "@/app/(dashboard)/settings/settings-page";
import { RetentionFields } from "@/components/access/retention-fields";
import { projectHref } from "@/components/shell/href";
import { ActionForm, SubmitButton } from "@/components/ui/action-form";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Digest } from "@/components/ui/digest";
import { TextField } from "@/components/ui/field";
import { HostileText } from "@/components/ui/hostile-text";
import { type Column, RowLink, Table } from "@/components/ui/table";
import { listProjects, type ProjectView } from "@/lib/features/projects/list-projects";

export const metadata: Metadata = { title: "Projects" };

export default settingsPage("/settings/projects", async ({ ctx, actor }) => {
  const columns: Column<ProjectView>[] = [
    {
      header: "Project",
      cell: ({ id, name, isSample }) => (
        <span className="flex items-center gap-2">
          <RowLink href={projectHref(id, "/")}>
            <HostileText text={name} className="font-medium" />
          </RowLink>
          {isSample && <Badge>samples</Badge>}
          {id === actor.project && <Badge tone="accent">current</Badge>}
        </span>
      ),
    },
    { header: "Id", align: "right", cell: ({ id }) => <Digest value={id} label="project id" /> },
  ];
  const create = (
    <ConfirmDialog
      trigger={{
        children: (
          <>
            <Plus /> New project
          </>
        ),
        variant: "primary",
        disabledReason: whyNot(actor, "project.manage"),
      }}
      title="New project"
      description="You start as its only member, with every role."
      verb="Create project"
      action={createProjectAction}
      values={{ project: actor.project }}
    >
      <TextField name="projectName" label="Project name" autoComplete="off" required />
      <RetentionFields />
    </ConfirmDialog>
  );
  const samples = (
    <ActionForm action={loadSamplesAction} values={{ project: actor.project }}>
      <SubmitButton variant="secondary" disabledReason={whyNot(actor, "project.manage")}>
        Load the samples
      </SubmitButton>
    </ActionForm>
  );
  const projects = await listProjects(ctx, actor);
  return (
    <Section
      title="Your projects"
      description="Each has its own runs, members, keys and retention."
      actions={
        <>
          {!projects.some(({ isSample }) => isSample) && samples}
          {create}
        </>
      }
      flush
    >
      <Table label="Projects" columns={columns} rows={projects} rowKey={({ id }) => id} />
    </Section>
  );
});
