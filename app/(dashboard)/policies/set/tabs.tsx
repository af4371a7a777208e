import { FileQuestion, GitCompare, ListX } from "lucide-react";
import type { ReactNode } from "react";
import type { Visit } from "@/app/_server/visit";
import { ComparePicker } from "@/components/policies/compare-picker";
import { PolicyChanges } from "@/components/policies/policy-changes";
import { PolicySource } from "@/components/policies/policy-source";
import { RulesTable } from "@/components/policies/rules-table";
import { pagerLinks, type Query } from "@/components/shell/href";
import { EmptyState } from "@/components/ui/empty-state";
import { HostileText } from "@/components/ui/hostile-text";
import { Notice } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { isIntentlogError } from "@/lib/core/errors";
import type { PolicyText } from "@/lib/core/policies/views";
import { listRuleUse } from "@/lib/features/policies/policy-use";
import { comparePolicies } from "@/lib/features/policies/read-policy";

interface TabView extends Visit {
  query: Query;
  set: string;
  /** The chosen version or else the latest, if it is registered. */
  policy: PolicyText | undefined;
  /** The registered versions, the latest first. */
  registered: string[];
}

const NOT_REGISTERED = (
  <EmptyState icon={FileQuestion} title="This version is not registered">
    Steps name it, but intentlog has not been given its text. Registering it now links those steps too.
  </EmptyState>
);

async function rulesTab({ ctx, actor, query, set }: TabView): Promise<ReactNode> {
  const { items, nextCursor } = await listRuleUse(ctx, actor, query);
  if (items.length === 0) return <EmptyState icon={ListX} title="No rule is stated or used" />;
  return (
    <>
      <RulesTable project={actor.project} set={set} version={query.version} rules={items} />
      {(query.cursor || nextCursor) && <Pager {...pagerLinks("/policies/set", query, nextCursor)} />}
    </>
  );
}

async function textTab({ policy, query }: TabView): Promise<ReactNode> {
  return policy ? <PolicySource policy={policy} rule={query.rule} /> : NOT_REGISTERED;
}

async function changesTab({ ctx, actor, query, set, policy, registered }: TabView): Promise<ReactNode> {
  if (!policy) return NOT_REGISTERED;
  const to = policy.version;
  const from = query.from ?? registered[registered.indexOf(to) + 1];
  if (!from) return <EmptyState icon={GitCompare} title="No earlier version is registered" />;
  const changes = await comparePolicies(ctx, actor, { set, from, to }).then(
    (diff) => <PolicyChanges {...diff} />,
    (error: unknown) => {
      if (!isIntentlogError(error, "evidence_broken") && !isIntentlogError(error, "not_found")) throw error;
      return (
        <div className="p-4">
          <Notice tone="danger">
            <HostileText text={error.message} />
          </Notice>
        </div>
      );
    },
  );
  return (
    <>
      <div className="flex flex-wrap items-center gap-3 border-b px-4 py-2 text-xs">
        <span className="text-muted">
          Version <HostileText text={to} mono className="text-fg" />
        </span>
        <ComparePicker query={query} from={from} versions={registered.filter((version) => version !== to)} />
      </div>
      {changes}
    </>
  );
}

export const TABS = [
  { name: "rules", label: "Rules", render: rulesTab },
  { name: "text", label: "Text", render: textTab },
  { name: "changes", label: "Changes", render: changesTab },
] as const;
