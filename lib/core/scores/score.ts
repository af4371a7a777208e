import { z } from "zod";
import type { Digest } from "@/lib/core/crypto";
import { list, name, stepNumber, storableText } from "@/lib/core/events/fields";

export const RUN_SCORED = "run.scored";

/** A person's scores are filed under their own id, which no program may take. */
export const PERSON_PREFIX = "user:";

/** The grader of a score that came with an imported file. */
export const SOURCE_GRADER = "source";

export const scoreRequest = z.strictObject({
  name: name.describe("What is measured, such as task_success"),
  value: z.number("must be a number"),
  grader: name
    .refine((grader) => !grader.startsWith(PERSON_PREFIX), `must not start with "${PERSON_PREFIX}"`)
    .refine((grader) => grader !== SOURCE_GRADER, `must not be "${SOURCE_GRADER}", which stands for an imported file`)
    .optional()
    .describe("Required, with its version, unless a signed-in person is grading"),
  version: name.optional(),
  steps: list(stepNumber).default([]).describe("The steps on which the score rests"),
  comment: storableText.trim().max(4_000).optional().describe("Content: it is erased with the run"),
});

/** What the audit chain holds of a score. */
export interface ScoreDetails {
  name: string;
  value: number;
  grader: string;
  version: string | null;
  steps: number[];
}

export interface ScoreView extends ScoreDetails {
  kind: "grader" | "person" | "import";
  by: string | null;
  at: string;
  /** False once the same grader has given the run a later score of this name. */
  current: boolean;
  /** The row by which lists show and filter it differs from the audit chain, from which all of this is read. */
  altered: boolean;
  /** `hidden` from whoever may not read the run's content, or has not given a reason yet. */
  comment: { state: "available"; text: string; digest: Digest } | { state: "hidden" | "erased" } | null;
}

export type BriefScore = Pick<ScoreDetails, "name" | "value">;
