import { Gauge } from "lucide-react";
import type { ReactNode } from "react";
import { type Visit, whyNot } from "@/app/_server/visit";
import { ScoresTable } from "@/components/scores/scores-table";
import { Section } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { TextAreaField, TextField } from "@/components/ui/field";
import type { RunSummary } from "@/lib/core/run/views";
import { listScores } from "@/lib/features/scores/list-scores";
import { can } from "@/lib/server/actor";
import { gradeAction } from "./actions";

export async function scoresTab({ ctx, actor }: Visit, { ref, project }: RunSummary): Promise<ReactNode> {
  const scores = await listScores(ctx, actor, ref);
  const grade = (
    <ConfirmDialog
      trigger={{ children: "Grade this run", variant: "primary", disabledReason: whyNot(actor, "runs.grade", project) }}
      title="Grade this run"
      description="It replaces your own earlier score of the same name, which stays on record."
      verb="Save score"
      action={gradeAction}
      values={{ project, ref }}
    >
      <div className="grid grid-cols-2 gap-4">
        <TextField
          name="name"
          label="What is measured"
          required
          defaultValue={scores[0]?.name}
          placeholder="task_success"
        />
        <TextField name="value" label="Value" type="number" step="any" required placeholder="1" />
      </div>
      <TextField name="steps" label="Cited steps" placeholder="3, 7" />
      <TextAreaField name="comment" label="Comment" hint="Kept as content: it is erased with the run." />
    </ConfirmDialog>
  );
  return (
    <Section title="Scores" description="From graders, from people, and from an imported file." actions={grade} flush>
      {scores.length > 0 ? (
        <ScoresTable project={project} runRef={ref} scores={scores} erasable={can(actor, "data.govern", project)} />
      ) : (
        <EmptyState icon={Gauge} as="h3" title="No scores yet">
          Grade the run yourself, or have a grader follow the feed of sealed runs.
        </EmptyState>
      )}
    </Section>
  );
}
