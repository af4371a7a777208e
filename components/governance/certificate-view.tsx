import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { shortDigest } from "@/components/ui/digest";
import { Time } from "@/components/ui/time";
import type { Certificate } from "@/lib/core/governance/certificate";
import { describeAmount } from "@/lib/core/governance/inventory";
import { plural } from "@/lib/core/text";
import { RunLink } from "./scope-name";

/** The signature covers refs, so each is shown, with the run's id beside it while the records are there. */
function Runs({
  refs,
  runIds,
  children,
}: {
  refs: string[];
  runIds: Map<string, string>;
  children: ReactNode;
}): ReactNode {
  return (
    <>
      {children}
      <p className="flex flex-wrap gap-x-3 leading-6">
        {refs.map((ref) => (
          <span key={ref}>
            <RunLink runRef={ref} runId={runIds.get(ref)} />{" "}
            {runIds.has(ref) && <code className="font-mono text-faint text-xs">({shortDigest(ref)})</code>}
          </span>
        ))}
      </p>
    </>
  );
}

export function CertificateView({
  certificate,
  runIds,
  isGenuine,
}: {
  certificate: Certificate;
  runIds: Map<string, string>;
  isGenuine: boolean;
}): ReactNode {
  const { issuedAt, totals, erased, held, copies, keyId, signature } = certificate;
  const verdict = isGenuine ? (
    <Badge tone="ok">Signature checked</Badge>
  ) : (
    <Badge tone="danger">Signature does not match</Badge>
  );
  return (
    <Section
      title="Certificate"
      description="It speaks for this store. Backups taken before the erasure still hold the content."
      actions={verdict}
    >
      <DescriptionList>
        <Description term="Issued">
          <Time value={issuedAt} />
        </Description>
        <Description term="Erased">
          <Runs runIds={runIds} refs={erased.map(({ ref }) => ref)}>
            {describeAmount(totals)} from {plural(totals.runs, "run")}
            {totals.notes > 0 && `, and ${plural(totals.notes, "reason")} from the audit chain`}
          </Runs>
        </Description>
        <Description term="Kept by a hold">
          <Runs runIds={runIds} refs={held.map(({ ref }) => ref)}>
            {totals.heldRuns > 0 ? plural(totals.heldRuns, "run") : "Nothing"}
          </Runs>
        </Description>
        <Description term="Same bytes elsewhere">
          <Runs runIds={runIds} refs={copies.refs}>
            {copies.refs.length > 0
              ? `In ${copies.more ? "over " : ""}${plural(copies.refs.length, "run")} outside the scope`
              : "In no run outside the scope"}
          </Runs>
        </Description>
        <Description term="Key">
          <code className="font-mono text-muted text-xs">{keyId}</code>
        </Description>
        <Description term="Signature">
          <code className="font-mono text-muted text-xs">{signature}</code>
        </Description>
      </DescriptionList>
    </Section>
  );
}
