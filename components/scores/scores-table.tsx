import type { ReactNode } from "react";
import { Locked } from "@/components/content/access-prompt";
import { ReasonText } from "@/components/governance/reason-text";
import { runHref } from "@/components/runs/links";
import { Badge } from "@/components/ui/badge";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import { type Column, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { ScoreView } from "@/lib/core/scores/score";
import { RevealComments } from "./reveal-comments";

interface Reader {
  project: string;
  erasable: boolean;
}

function Grader({ kind, grader, version, by }: ScoreView): ReactNode {
  const [name, note] = {
    import: ["The imported file", "The source's own score"],
    person: [by, "Graded in person"],
    grader: [`${grader}, version ${version}`, `Posted by ${by}`],
  }[kind];
  return (
    <>
      <HostileText text={String(name)} layout="line" />
      <HostileText text={String(note)} layout="line" className="text-faint text-xs" />
    </>
  );
}

function Value({ value, current, altered }: ScoreView): ReactNode {
  return (
    <span className="flex items-center gap-2 tabular-nums">
      <span className={current ? "font-semibold" : "text-faint"}>{value}</span>
      {!current && <Badge>Replaced</Badge>}
      {altered && <Badge tone="danger">Its stored copy was changed</Badge>}
    </span>
  );
}

function Comment({ comment, ...reader }: Pick<ScoreView, "comment"> & Reader): ReactNode {
  if (!comment) return null;
  if (comment.state === "available")
    return (
      <span className="whitespace-pre-wrap">
        <ReasonText {...reader} reason={comment} />
      </span>
    );
  return comment.state === "hidden" ? <Locked /> : <span className="text-faint">Erased</span>;
}

export function ScoresTable({
  runRef,
  scores,
  ...reader
}: Reader & {
  runRef: string;
  scores: readonly ScoreView[];
}): ReactNode {
  const columns: Column<ScoreView>[] = [
    { header: "Score", className: "min-w-36", cell: ({ name }) => <HostileText text={name} className="font-medium" /> },
    { header: "Value", cell: (score) => <Value {...score} /> },
    { header: "Grader", className: "max-w-64", cell: (score) => <Grader {...score} /> },
    {
      header: "Cited steps",
      cell: ({ steps }) => (
        <span className="flex max-h-24 flex-wrap overflow-y-auto">
          {steps.map((step) => (
            <Link
              key={step}
              href={`${runHref(runRef)}?step=${step}`}
              aria-label={`Step ${step}`}
              className="link min-w-6 py-0.5 pr-1"
            >
              {step}
            </Link>
          ))}
        </span>
      ),
    },
    {
      header: "Comment",
      className: "w-1/3 min-w-48",
      cell: ({ comment }) => <Comment {...reader} comment={comment} />,
    },
    { header: "When", className: "text-muted text-xs", cell: ({ at }) => <Time value={at} precision="minute" /> },
  ];
  return (
    <>
      <Table label="Scores" columns={columns} rows={scores} rowKey={(score) => scores.indexOf(score)} />
      {scores.some(({ comment }) => comment?.state === "hidden") && <RevealComments />}
    </>
  );
}
