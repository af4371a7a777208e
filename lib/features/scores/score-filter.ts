import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { runs } from "@/db/schema/runs";
import { IntentlogError } from "@/lib/core/errors";
import { name } from "@/lib/core/events/fields";
import { SOURCE_GRADER } from "@/lib/core/scores/score";

const bound = z.string().trim().min(1).pipe(z.coerce.number("must be a number")).optional();

export const scoreFilters = {
  score: name.optional().describe("Only runs with a current score of this name"),
  scoreMin: bound.describe("That score is at least this"),
  scoreMax: bound.describe("That score is at most this"),
  grader: name.optional().describe(`That score is this grader's. An import's is "${SOURCE_GRADER}"`),
};

/** For a row of `scores`. */
export const IS_CURRENT = sql`not exists (select from scores later where later.chain = scores.chain
  and later.position > scores.position and later.name = scores.name and later.grader = scores.grader)`;

/** A condition on `runs`. Posted scores and those of an import count alike. */
export function hasScore(project: string, filters: z.output<z.ZodObject<typeof scoreFilters>>): SQL | undefined {
  const { score, scoreMin, scoreMax, grader } = filters;
  if (score === undefined) {
    if ((scoreMin ?? scoreMax ?? grader) === undefined) return undefined;
    throw new IntentlogError(
      "invalid_request",
      "score: must name the score that scoreMin, scoreMax or grader is about",
    );
  }
  const [least, most] = [String(scoreMin ?? "-Infinity"), String(scoreMax ?? "Infinity")];
  return sql`${runs.chain} in (
    select chain from (
      select chain, grader, value from scores where project = ${project} and name = ${score} and ${IS_CURRENT}
      union all
      select chain, ${SOURCE_GRADER}::text, (select (state -> 'scores' ->> ${score}::text)::float8 from runs imported where imported.chain = run_facets.chain)
      from run_facets where project = ${project} and kind = 'score' and value = ${score}
    ) scored
    where value between ${least}::text::float8 and ${most}::text::float8 and ${grader ? sql`grader = ${grader}` : sql`true`})`;
}
