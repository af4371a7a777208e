import type { ReactNode } from "react";
import { projectHref } from "@/components/shell/href";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { isOverdue } from "@/lib/core/governance/policy-change";
import type { RetentionPolicy } from "@/lib/core/retention";

interface PolicyNoticesProps {
  policy: RetentionPolicy | null;
  now: Date;
  /** Given away from the policy's page, to link to it. */
  project?: string;
}

export function PolicyNotices({ policy, now, project }: PolicyNoticesProps): ReactNode {
  const actions = project && (
    <ButtonLink size="sm" href={projectHref(project, "/governance/policy")}>
      See the policy
    </ButtonLink>
  );
  if (!policy) {
    return (
      <Notice tone="warn" title="No retention decision" actions={actions}>
        This project stores no content, only its digests.
      </Notice>
    );
  }
  return (
    <>
      {isOverdue(policy.reviewDate, now) && (
        <Notice tone="danger" title="The policy's review is overdue" actions={actions}>
          It was due on {policy.reviewDate}. The windows go on applying.
        </Notice>
      )}
      {policy.provisional && (
        <Notice tone="warn" title="The policy is provisional" actions={actions}>
          Its retention windows were chosen at set-up. They apply, but no governance member has adopted them.
        </Notice>
      )}
    </>
  );
}
