import { IntentlogError, isIntentlogError } from "@/lib/core/errors";
import { importedEvent } from "@/lib/core/events/schema";
import { truncate } from "@/lib/core/text";
import { validate } from "@/lib/core/validate";
import { submitEvents } from "@/lib/features/ingest/submit-events";
import { CHANGED_SPAN } from "@/lib/features/traces/record-spans";
import { type ImportChunk, readImportFile } from "@/lib/importers/read-file";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import { spool } from "./spool";

const EVENTS_AT_ONCE = 2_000;
const CHUNKS_AT_ONCE = 64;
const ERRORS_LISTED = 100;

export interface ImportReport {
  /** Runs that are new. */
  runs: number;
  /** Calls that ran, and are new. A call with no result is not one of them. */
  steps: number;
  /** Runs to which the file added nothing. */
  duplicates: number;
  /** Runs that the ledger refused, and what was left out of traces. The rest of the file is stored. */
  errors: { line: number; message: string }[];
}

const quoted = (id: string): string => JSON.stringify(truncate(id, 80));
const placeOf = (runId: string, eventId: string): string => `Run ${quoted(runId)}, event ${quoted(eventId)}`;

async function checkFile(chunks: AsyncIterable<ImportChunk>): Promise<void> {
  for await (const { events, line } of chunks) {
    try {
      for (const event of events) validate(importedEvent, event);
    } catch (error) {
      throw isIntentlogError(error) ? new IntentlogError("invalid_file", error.message, { line }) : error;
    }
  }
}

async function storeFile(ctx: Context, actor: Actor, chunks: AsyncIterable<ImportChunk>): Promise<ImportReport> {
  const report: ImportReport = { runs: 0, steps: 0, duplicates: 0, errors: [] };
  const fates = new Map<string, "unchanged" | "changed" | "refused">();

  function list(line: number, place: string, cause: string): void {
    if (report.errors.length < ERRORS_LISTED) report.errors.push({ line, message: `${place}: ${cause}` });
  }

  async function store({ events, source, line, warnings = [] }: ImportChunk): Promise<void> {
    for (const warning of warnings) list(line, `Run ${quoted(events[0]?.runId ?? "")}`, `${warning}.`);
    const wanted = events.filter(({ runId }) => fates.get(runId) !== "refused");
    for (const { runId, draft, refusal, changedSpans = [] } of await submitEvents(ctx, actor, wanted, source)) {
      for (const { record } of draft.added) {
        if (record.position === 1) report.runs++;
        if (record.event.type === "step.result" && !record.server?.prior) report.steps++;
      }
      if (refusal && fates.get(runId) !== "refused") list(line, placeOf(runId, refusal.eventId), refusal.error.message);
      for (const spanId of changedSpans) list(line, placeOf(runId, spanId), `${CHANGED_SPAN}.`);
      if (refusal) fates.set(runId, "refused");
      else if (draft.added.length > 0 && fates.get(runId) !== "refused") fates.set(runId, "changed");
      else if (!fates.has(runId)) fates.set(runId, "unchanged");
    }
  }

  // Short runs share a commit. A run's next chunk waits, in case the one before it is refused.
  let group: ImportChunk[] = [];
  let groupRuns = new Set<string>();
  let groupEvents = 0;
  for await (const chunk of chunks) {
    const continuesRun = chunk.events.some(({ runId }) => groupRuns.has(runId));
    if (continuesRun || groupEvents >= EVENTS_AT_ONCE || group.length >= CHUNKS_AT_ONCE) {
      await Promise.all(group.map(store));
      [group, groupRuns, groupEvents] = [[], new Set(), 0];
    }
    group.push(chunk);
    groupEvents += chunk.events.length;
    for (const { runId } of chunk.events) groupRuns.add(runId);
  }
  await Promise.all(group.map(store));
  return { ...report, duplicates: [...fates.values()].filter((fate) => fate === "unchanged").length };
}

/** Reads the whole file once before it stores any of it, so that a malformed file leaves nothing behind. */
export async function importFile(ctx: Context, actor: Actor, body: AsyncIterable<Uint8Array>): Promise<ImportReport> {
  authorise(actor, "runs.import");
  const file = await spool(body, ctx.settings.dataDir);
  try {
    await checkFile(readImportFile(file.read(), sha256));
    return await storeFile(ctx, actor, readImportFile(file.read(), sha256));
  } finally {
    await file.close();
  }
}
