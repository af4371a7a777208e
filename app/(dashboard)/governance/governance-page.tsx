import type { ReactNode } from "react";
import { orRefusal, projectPage } from "@/app/_server/page";
import type { Visit } from "@/app/_server/visit";
import { projectHref, type Query } from "@/components/shell/href";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";

const GOVERNANCE_PAGES = {
  "/governance": "What is stored",
  "/governance/policy": "Retention policy",
  "/governance/holds": "Legal holds",
  "/governance/erasures": "Erasures",
};

export function governancePage(
  path: keyof typeof GOVERNANCE_PAGES,
  render: (visit: Visit & { query: Query }) => Promise<ReactNode>,
): ReturnType<typeof projectPage> {
  return projectPage(path, async (visit) => {
    const tabs = Object.entries(GOVERNANCE_PAGES).map(([tabPath, label]) => ({
      label,
      href: projectHref(visit.actor.project, tabPath),
      current: tabPath === path,
    }));
    return (
      <>
        <div className="contents print:hidden">
          <PageHeader title="Governance" />
          <Tabs label="Governance" tabs={tabs} />
        </div>
        {await orRefusal(() => render(visit))}
      </>
    );
  });
}
