import { z } from "zod";
import { partlyRefused } from "@/lib/api/problem";
import { exactJson } from "@/lib/api/respond";
import type { Route } from "@/lib/api/route";
import { IntentlogError } from "@/lib/core/errors";
import { content, digest } from "@/lib/core/events/fields";
import { eventBatch } from "@/lib/core/events/schema";
import { importFile } from "@/lib/features/imports/import-file";
import { recordEvents } from "@/lib/features/ingest/record-events";

const stepAnswer = z.looseObject({
  step: z.int(),
  action: z.enum(["dispatch", "replay", "in_doubt", "recorded"]),
  key: digest.optional(),
  status: z.enum(["ok", "error"]).optional(),
  result: content.optional(),
});

const runAnswer = z.object({
  runId: z.string(),
  ref: z.string(),
  records: z.int(),
  head: digest.nullable(),
  steps: z.array(stepAnswer),
  error: z.looseObject({ code: z.string(), message: z.string(), eventId: z.string() }).optional(),
});

export const eventRoutes: Route[] = [
  {
    method: "POST",
    path: "/events",
    summary: "Record events. If any run is refused, the same answer comes with status 409",
    permission: "events.write",
    checksKeyAgain: true,
    body: eventBatch,
    answer: z.object({ runs: z.array(runAnswer) }),
    async handle({ ctx, actor, body }) {
      const { runs } = await recordEvents(ctx, actor, body);
      const error = runs.find((run) => run.error)?.error;
      return error ? partlyRefused(new IntentlogError(error.code, error.message, { runs })) : exactJson({ runs });
    },
  },
  {
    method: "POST",
    path: "/imports",
    summary: "Import one file, sent as the body",
    permission: "runs.import",
    body: ["application/octet-stream"],
    answer: z.object({
      runs: z.int(),
      steps: z.int(),
      duplicates: z.int(),
      errors: z.array(z.object({ line: z.int(), message: z.string() })),
    }),
    handle: ({ ctx, actor, chunks }) => importFile(ctx, actor, chunks()),
  },
];
