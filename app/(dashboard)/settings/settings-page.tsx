import type { ReactNode } from "react";
import { orRefusal, projectPage } from "@/app/_server/page";
import type { Visit } from "@/app/_server/visit";
import { projectHref, type Query } from "@/components/shell/href";
import { SETTINGS_PAGES } from "@/components/shell/navigation";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";

export function settingsPage(
  path: keyof typeof SETTINGS_PAGES,
  render: (visit: Visit & { query: Query }) => Promise<ReactNode>,
): ReturnType<typeof projectPage> {
  return projectPage(path, async (visit) => {
    const tabs = Object.entries(SETTINGS_PAGES).map(([tabPath, label]) => ({
      label,
      href: projectHref(visit.actor.project, tabPath),
      current: tabPath === path,
    }));
    return (
      <>
        <PageHeader title="Settings" />
        <Tabs label="Settings" tabs={tabs} />
        {await orRefusal(() => render(visit))}
      </>
    );
  });
}
