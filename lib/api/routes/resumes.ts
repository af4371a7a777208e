import { z } from "zod";
import { exactJson } from "@/lib/api/respond";
import type { Route } from "@/lib/api/route";
import { content, digest } from "@/lib/core/events/fields";
import { RESUME_STATUSES } from "@/lib/core/resume/api";
import { REASON_VERDICTS, VERDICTS } from "@/lib/core/resume/verdict";
import { listRequests, listWaiting, requestQuery } from "@/lib/features/approvals/list-approvals";
import { settleEffect, settlement } from "@/lib/features/effects/settle-effect";
import { haltRequest, haltRuns } from "@/lib/features/halts/halt-runs";
import { claimRequest, claimResume } from "@/lib/features/resumes/claim-resume";
import { getResume } from "@/lib/features/resumes/find-request";
import { requestResume, resumeRequest } from "@/lib/features/resumes/request-resume";
import { findResumeTarget, targetQuery } from "@/lib/features/resumes/resume-target";
import { done, page } from "./answers";

const resume = z
  .looseObject({
    id: z.string(),
    ref: z.string(),
    status: z.enum(RESUME_STATUSES),
    verdict: z.enum(VERDICTS),
    reasons: z.array(z.looseObject({ code: z.enum(Object.keys(REASON_VERDICTS)), subject: z.string() })),
    expiresAt: z.string(),
    url: z.string(),
  })
  .meta({ id: "Resume" });

const claim = z.looseObject({
  epoch: z.int(),
  nextStep: z.int(),
  checkpoint: z.looseObject({ schemaVersion: z.string(), goal: content, cursor: content }).nullable(),
  effects: z.array(
    z.looseObject({ key: digest, step: z.int(), tool: z.string(), status: z.enum(["ok", "error", "in_doubt"]) }),
  ),
  replanDue: z.boolean(),
  refetch: z.array(z.object({ step: z.int(), tool: z.string(), args: content })),
});

export const resumeRoutes: Route[] = [
  {
    method: "GET",
    path: "/resume-target",
    summary: "Find a run's ref and epoch by its run id",
    permission: "events.write",
    query: targetQuery,
    answer: z.looseObject({ ref: z.string(), epoch: z.int(), successorRunId: z.string().nullable() }),
    handle: ({ ctx, actor, query }) => findResumeTarget(ctx, actor, query),
  },
  {
    method: "POST",
    path: "/runs/:ref/resumes",
    summary: "Ask the gate whether a run may go on",
    permission: "events.write",
    body: resumeRequest,
    answer: resume,
    handle: ({ ctx, actor, param, body }) => requestResume(ctx, actor, param("ref"), body),
  },
  {
    method: "GET",
    path: "/resumes",
    summary: "List resume requests and what became of them, newest first",
    permission: "resumes.read",
    query: requestQuery,
    answer: page(resume),
    handle: ({ ctx, actor, query }) => listRequests(ctx, actor, query),
  },
  {
    method: "GET",
    path: "/approvals",
    summary: "List the requests that wait for a person. Deciding is done in the dashboard, never by API",
    permission: "resumes.read",
    answer: page(resume),
    handle: async ({ ctx, actor }) => ({ items: await listWaiting(ctx, actor), nextCursor: null }),
  },
  {
    method: "GET",
    path: "/resumes/:id",
    summary: "See how a resume request stands",
    permission: "resumes.read",
    answer: resume,
    handle: ({ ctx, actor, param }) => getResume(ctx, actor, param("id")),
  },
  {
    method: "POST",
    path: "/resumes/:id/claim",
    summary: "Take the run over, under a request that is ready or approved",
    permission: "events.write",
    body: claimRequest,
    answer: claim,
    handle: async ({ ctx, actor, param, body }) => exactJson(await claimResume(ctx, actor, param("id"), body)),
  },
  {
    method: "POST",
    path: "/runs/:ref/settlements",
    summary: "Say what became of an effect in doubt",
    permission: "effects.settle",
    body: settlement,
    answer: done,
    handle: ({ ctx, actor, param, body }) => settleEffect(ctx, actor, param("ref"), body),
  },
  {
    method: "POST",
    path: "/halts",
    summary: "Stop runs until a resume is approved",
    permission: "incidents.respond",
    body: haltRequest,
    answer: z.object({
      halted: z.array(z.string()),
      ended: z.array(z.string()),
      damaged: z.array(z.string()).optional().describe("Not halted: rebuild, then halt again"),
    }),
    handle: ({ ctx, actor, body }) => haltRuns(ctx, actor, body),
  },
];
