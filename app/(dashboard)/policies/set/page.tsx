import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { projectPage } from "@/app/_server/page";
import { RegisterVersion } from "@/app/(dashboard)/policies/register-version";
import { ExportMenu } from "@/components/exports/export-menu";
import { policySetHref } from "@/components/policies/links";
import { VersionList } from "@/components/policies/version-list";
import { projectHref } from "@/components/shell/href";
import { Card } from "@/components/ui/card";
import { HostileText } from "@/components/ui/hostile-text";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";
import { UncountedNotice } from "@/components/usage/uncounted-notice";
import { isIntentlogError } from "@/lib/core/errors";
import { LIMITS } from "@/lib/core/limits";
import { DEFAULT_SET } from "@/lib/core/policies/views";
import { listPolicyVersions } from "@/lib/features/policies/policy-use";
import { readPolicy } from "@/lib/features/policies/read-policy";
import { TABS } from "./tabs";

export const metadata: Metadata = { title: "Policy set" };

export default projectPage("/policies/set", async ({ ctx, actor, query }) => {
  const { project } = actor;
  const { set = DEFAULT_SET, version } = query;
  const { items: versions, waiting } = await listPolicyVersions(ctx, actor, { set, limit: LIMITS.pageSize });
  if (versions.length === 0 && waiting === 0) notFound();
  const registered = versions.flatMap((one) => (one.registeredAt ? one.version : []));
  const shown = version ?? registered[0];
  const unlessAbsent = (error: unknown): undefined | Promise<never> =>
    isIntentlogError(error, "not_found") ? undefined : Promise.reject(error);
  const policy = shown ? await readPolicy(ctx, actor, { set, version: shown }).catch(unlessAbsent) : undefined;

  const open = TABS.find(({ name }) => name === query.tab) ?? TABS[0];
  const tabs = TABS.map(({ name, label }) => ({
    label,
    href: policySetHref(project, set, { version, tab: name, rule: query.rule }),
    current: name === open.name,
  }));
  return (
    <>
      <PageHeader
        title={<HostileText text={set} />}
        trail={[{ label: "Policies", href: projectHref(project, "/policies") }]}
        actions={
          <>
            <ExportMenu list="/policies/rules" query={{ project, set, version }} label="Export counts" />
            <RegisterVersion actor={actor} set={set} version={policy ? undefined : version} />
          </>
        }
      />
      {policy?.altered && (
        <Notice tone="danger" title="This version was changed after it was registered">
          What is stored does not match the digests in the audit chain. It is not the text that agents ran under.
        </Notice>
      )}
      <UncountedNotice waiting={waiting} />
      <div className="grid items-start gap-4 lg:grid-cols-[15rem_minmax(0,1fr)]">
        <VersionList
          versions={versions}
          chosen={version}
          hrefOf={(other) => policySetHref(project, set, { version: other, tab: query.tab, rule: query.rule })}
        />
        <Card className="overflow-hidden">
          <div className="px-4 pt-2 shadow-[inset_0_-1px_var(--color-line)]">
            <Tabs label="Views of this set" tabs={tabs} />
          </div>
          {await open.render({ ctx, actor, query, set, policy, registered })}
        </Card>
      </div>
    </>
  );
});
