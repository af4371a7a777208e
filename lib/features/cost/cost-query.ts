import { and, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { day } from "@/lib/core/cost/prices";
import { COST_GROUPS, COST_TERMINATIONS } from "@/lib/core/cost/views";
import { name } from "@/lib/core/events/fields";
import { paging } from "@/lib/core/paging";

export const costQuery = z.object({
  by: z.enum(COST_GROUPS).default("tool"),
  order: z.enum(["cost", "newest"]).default("cost").describe("newest is for tasks and runs. Days are always in order"),
  currency: name.optional().describe("Ranks by this currency. By default, the one with the most calls"),
  from: day.optional().describe("Calls received on or after this UTC day"),
  to: day.optional().describe("Calls received before this UTC day"),
  tool: name.optional(),
  agent: name.optional(),
  termination: z.enum(COST_TERMINATIONS).optional(),
  task: name.optional(),
  ...paging,
});

export type CostQuery = z.output<typeof costQuery> & { project: string };

const equals = (column: string, value: string | undefined): SQL | undefined =>
  value === undefined ? undefined : sql`${sql.raw(column)} = ${value}`;

/** Over the columns of `usage_runs`. The daily rows have them too, but for the task. */
export const runMatches = ({ project, agent, termination, task }: CostQuery): SQL =>
  and(
    equals("project", project),
    equals("agent", agent),
    equals("termination", termination),
    equals("task", task),
  ) as SQL;

/** Over the columns of `run_costs` or `daily_costs`. */
export const lineMatches = ({ tool, from, to }: CostQuery): SQL =>
  and(
    equals("tool", tool),
    from ? sql`day >= ${from}::text::date` : undefined,
    to ? sql`day < ${to}::text::date` : undefined,
  ) ?? sql`true`;
