import { z } from "zod";
import { TERMINATIONS } from "@/lib/core/events/schema";

const count = z.int().min(0);
const name = z.string().nullable();
const names = z.array(z.string());

/** What no reader of a run's state can do without. */
const usable = z.object({
  runId: z.string(),
  taskId: z.string(),
  agent: name,
  labels: z.object({}),
  source: name,
  parentRunId: name,
  restartOf: name,
  successor: name,
  ancestors: names,
  termination: z.enum(TERMINATIONS).nullable(),
  inferred: names,
  startedAt: z.iso.datetime(),
  lastHeardAt: z.iso.datetime(),
  entries: count,
  lastStep: count,
  calls: count,
  answered: count,
  checkpoints: count,
  gaps: z.array(z.object({ from: count, to: count, entry: count })),
  minimap: z.object({ stepsPerCell: count, cells: z.string() }),
  resultTools: z.array(z.tuple([z.string(), count])),
  scores: z.object({}),
  control: z.object({ block: name }),
});

/** A stored state that was altered may have any shape. */
export const isUsableState = (state: unknown): boolean => usable.safeParse(state).success;
