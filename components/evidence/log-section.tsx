import { CircleAlert, CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Time } from "@/components/ui/time";
import type { EvidenceStatus } from "@/lib/core/log/views";
import { plural } from "@/lib/core/text";

const TARGETS: Record<string, string> = {
  file: "Copied to a file",
  s3: "Copied to S3",
  webhook: "Sent to the webhook",
};

const leaves = (count: number): string => plural(count, "leaf", "leaves");

function Copy({ size, copiedAt, error }: EvidenceStatus["copies"][number]): ReactNode {
  return (
    <span className="flex flex-wrap items-center gap-2">
      {error && (
        <Badge tone="danger" icon={CircleAlert}>
          Failing
        </Badge>
      )}
      {error}
      {copiedAt && size !== null ? (
        <span>
          <Time value={copiedAt} />, at {leaves(size)}
        </span>
      ) : (
        <span className="text-faint">Not yet</span>
      )}
    </span>
  );
}

export function LogSection({ status }: { status: EvidenceStatus }): ReactNode {
  const { size, treeHead, failure, copies, restores } = status;
  return (
    <Section
      title="Log"
      description="Every seal, and at intervals the head of each open run, is a leaf of one Merkle tree for all projects. Its signed tree head is kept outside the database, so that a deleted run or a rollback shows."
    >
      <div className="flex flex-col gap-4">
        <DescriptionList>
          <Description term="Size">
            <span className="flex items-center gap-2 tabular-nums">
              {leaves(size)}
              <Badge tone={failure ? "danger" : "ok"} icon={failure ? CircleAlert : CircleCheck}>
                {failure ? "Stopped" : "Growing"}
              </Badge>
            </span>
          </Description>
          {copies.map((copy) => (
            <Description key={copy.target} term={TARGETS[copy.target] ?? copy.target}>
              <Copy {...copy} />
            </Description>
          ))}
          {restores.map(({ restore, at }) => (
            <Description key={restore} term={`Restore ${restore}`}>
              <Time value={at} />. An operator recorded that the store was put back to an earlier state.
            </Description>
          ))}
        </DescriptionList>
        {treeHead && !failure && <CodeBlock label="tree head" code={treeHead} />}
        {treeHead && copies.length === 1 && (
          <p className="text-faint text-xs">
            The only copy is on this server. Keep one elsewhere too: set INTENTLOG_TREE_HEAD_S3 or
            INTENTLOG_TREE_HEAD_WEBHOOK, or save the text above for{" "}
            <code className="whitespace-nowrap font-mono">intentlog verify --tree-head</code>.
          </p>
        )}
      </div>
    </Section>
  );
}
