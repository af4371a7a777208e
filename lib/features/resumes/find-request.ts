import type { Db } from "@/db/database";
import type { Permission } from "@/lib/core/access";
import { serverEventId } from "@/lib/core/append/server-event-id";
import { IntentlogError } from "@/lib/core/errors";
import type { ResumeView } from "@/lib/core/resume/api";
import { RESUME_EVENTS, type ResumeRecord } from "@/lib/core/resume/history";
import { type RequestState, requestStates } from "@/lib/core/resume/request";
import { recordsOfTypes } from "@/lib/features/ledger/read-records";
import { openRun, type Run } from "@/lib/features/runs/find-run";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";

// A request lives in its run's chain and nowhere else. Its id is the run's ref and the position of its record.

export const requestId = (run: Run, { record }: { record: { position: number } }): string =>
  `${run.chain.ref}-${record.position}`;

/** The id of the next event that the server adds to a locked run. */
export const nextEventId = (run: Run, name: string): string => serverEventId(`${name}:${run.chain.records + 1}`);

export function statesIn(ctx: Context, run: Run, records: readonly ResumeRecord[]): RequestState[] {
  return requestStates(records, run.state.termination !== null, ctx.now().getTime());
}

export async function requestsOf(ctx: Context, db: Db, run: Run): Promise<RequestState[]> {
  return statesIn(ctx, run, await recordsOfTypes(db, run.chain.id, [...RESUME_EVENTS]));
}

export function pickRequest(run: Run, requests: readonly RequestState[], id: string): RequestState {
  const request = requests.find((candidate) => requestId(run, candidate) === id);
  if (!request) throw new IntentlogError("not_found", "There is no such resume request.");
  return request;
}

export const runOfRequest = (ctx: Context, actor: Actor, id: string, permission: Permission): Promise<Run> =>
  openRun(ctx.db, actor, id.split("-")[0] ?? "", permission);

export async function openRequest(
  ctx: Context,
  actor: Actor,
  id: string,
  permission: Permission,
): Promise<{ run: Run; request: RequestState }> {
  const run = await runOfRequest(ctx, actor, id, permission);
  return { run, request: pickRequest(run, await requestsOf(ctx, ctx.db, run), id) };
}

export function viewOfRequest(ctx: Context, run: Run, request: RequestState): ResumeView {
  const { status, verdict, reasons, record, decisions } = request;
  const id = requestId(run, request);
  return {
    id,
    ref: run.chain.ref,
    status,
    verdict,
    reasons,
    approvals: decisions.filter(({ event }) => event.decision === "approved").length,
    approvalsNeeded: record.event.approvalsNeeded,
    requestedAt: record.receivedAt,
    expiresAt: record.event.expiresAt,
    epoch: run.state.control.epoch,
    url: `${ctx.baseUrl}/approvals/${id}`,
  };
}

export async function getResume(ctx: Context, actor: Actor, id: string): Promise<ResumeView> {
  const { run, request } = await openRequest(ctx, actor, id, "resumes.read");
  return viewOfRequest(ctx, run, request);
}
