import { Download } from "lucide-react";
import type { Metadata } from "next";
import { signedInPage } from "@/app/_server/page";
import { CertificateView } from "@/components/governance/certificate-view";
import { ErasureStatusBadge } from "@/components/governance/erasure-status";
import { PrintButton } from "@/components/governance/print-button";
import { ReasonText } from "@/components/governance/reason-text";
import { RefreshEverySecond } from "@/components/governance/refresh-every-second";
import { ScopeName } from "@/components/governance/scope-name";
import { InProject } from "@/components/shell/current-project";
import { projectHref } from "@/components/shell/href";
import { ButtonLink, buttonClass } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { formatCount } from "@/components/ui/count";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { HostileText } from "@/components/ui/hostile-text";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Time } from "@/components/ui/time";
import { isGenuine } from "@/lib/core/governance/certificate";
import { describeAmount } from "@/lib/core/governance/inventory";
import { plural } from "@/lib/core/text";
import { getErasure } from "@/lib/features/erasure/get-erasure";
import { nameRuns } from "@/lib/features/erasure/name-runs";

export const metadata: Metadata = { title: "Erasure" };

export default signedInPage<{ id: string }>(
  ({ id }) => `/governance/erasures/${id}`,
  async ({ ctx, actor, params }) => {
    const { project } = actor;
    const { id, status, scope, records, reason, requestedAt, requestedBy, progress, certificate } = await getErasure(
      ctx,
      actor,
      params.id,
    );
    const runIds = await nameRuns(ctx, actor, [{ scope, certificate }]);
    const trail = [
      { label: "Governance", href: projectHref(project, "/governance") },
      { label: "Erasures", href: projectHref(project, "/governance/erasures") },
    ];
    const actions = certificate && (
      <div className="flex gap-2 print:hidden">
        <PrintButton />
        <a className={buttonClass()} href={projectHref(project, `/api/v1/erasures/${id}/certificate`)} download>
          <Download /> Download certificate
        </a>
      </div>
    );
    return (
      <div className="flex max-w-4xl flex-col gap-4">
        <InProject id={project} />
        <PageHeader title={`Erasure ${id}`} trail={trail} actions={actions} />
        {status === "pending" && (
          <Notice tone="accent" role="status" title="The bytes are being removed">
            Already, nobody can read them. You can leave this page.
            <RefreshEverySecond />
          </Notice>
        )}
        {status === "held" && (
          <Notice
            tone="warn"
            title={`A legal hold keeps ${plural(progress.heldRuns, "run")}`}
            actions={
              <ButtonLink size="sm" className="print:hidden" href={projectHref(project, "/governance/holds")}>
                See the holds
              </ButtonLink>
            }
          >
            The erasure goes on by itself when the hold is released.
          </Notice>
        )}
        <Section title="Request" actions={<ErasureStatusBadge status={status} />}>
          <DescriptionList>
            <Description term="Of">
              <ScopeName project={project} scope={scope} runId={runIds.get(scope.value)} />
            </Description>
            <Description term="Extent">
              {records ? "Content and records" : "Content. The records stay, and still verify."}
            </Description>
            <Description term="Requested">
              <Time value={requestedAt} />, by <HostileText text={requestedBy} />
            </Description>
            <Description term="Reason">
              <ReasonText project={project} reason={reason} />
            </Description>
            <Description term="Progress">
              {formatCount(progress.doneRuns)} of {plural(progress.runs, "run")}; {describeAmount(progress)} removed
            </Description>
          </DescriptionList>
        </Section>
        {certificate && (
          <CertificateView
            certificate={certificate}
            runIds={runIds}
            isGenuine={isGenuine(certificate, ctx.keys.trusted)}
          />
        )}
      </div>
    );
  },
);
