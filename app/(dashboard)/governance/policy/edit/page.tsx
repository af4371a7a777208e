import type { Metadata } from "next";
import { projectPage } from "@/app/_server/page";
import { previewPolicyAction, setPolicyAction } from "@/app/(dashboard)/governance/actions";
import { PolicyEditor } from "@/components/governance/policy-editor";
import { projectHref } from "@/components/shell/href";
import { PageHeader } from "@/components/ui/page-header";
import { getPolicy } from "@/lib/features/retention/get-policy";
import { listTools } from "@/lib/features/tools/list-tools";
import { authorise } from "@/lib/server/actor";

export const metadata: Metadata = { title: "Change the retention policy" };

export default projectPage("/governance/policy/edit", async ({ ctx, actor }) => {
  authorise(actor, "retention.manage");
  const { project } = actor;
  const [policy, tools] = await Promise.all([getPolicy(ctx, actor), listTools(ctx, actor)]);
  const trail = [
    { label: "Governance", href: projectHref(project, "/governance") },
    { label: "Retention policy", href: projectHref(project, "/governance/policy") },
  ];
  return (
    <>
      <PageHeader
        title={policy?.provisional ? "Review and adopt the retention policy" : "Change the retention policy"}
        description={`${policy?.provisional ? "Saving adopts it, changed or not. " : ""}You see what would go, and when, before anything is saved.`}
        trail={trail}
      />
      <PolicyEditor
        project={project}
        policy={policy}
        tools={tools.map(({ tool }) => tool)}
        today={ctx.now().toISOString().slice(0, 10)}
        preview={previewPolicyAction}
        save={setPolicyAction}
      />
    </>
  );
});
