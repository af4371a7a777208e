import { BookLock } from "lucide-react";
import type { Metadata } from "next";
import { projectPage } from "@/app/_server/page";
import { SetsTable } from "@/components/policies/sets-table";
import { pagerLinks } from "@/components/shell/href";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { UncountedNotice } from "@/components/usage/uncounted-notice";
import { listPolicySets } from "@/lib/features/policies/policy-use";
import { RegisterVersion } from "./register-version";

export const metadata: Metadata = { title: "Policies" };

export default projectPage("/policies", async ({ ctx, actor, query }) => {
  const { items, nextCursor, waiting } = await listPolicySets(ctx, actor, query);
  return (
    <>
      <PageHeader
        title="Policies"
        description="The rules that agents ran under, counted over the runs that are kept."
        actions={<RegisterVersion actor={actor} />}
      />
      <UncountedNotice waiting={waiting} />
      <Card>
        {items.length > 0 ? (
          <SetsTable project={actor.project} sets={items} />
        ) : (
          <EmptyState
            icon={BookLock}
            title="No policies yet"
            actions={<CodeBlock label="Command" code="intentlog policies register agent.cedar" />}
          >
            Register each version, and a step's rule opens its text as it was then.
          </EmptyState>
        )}
        {(query.cursor || nextCursor) && <Pager {...pagerLinks("/policies", query, nextCursor)} />}
      </Card>
    </>
  );
});
