import { and, eq, inArray } from "drizzle-orm";
import { records } from "@/db/schema/ledger";
import { users } from "@/db/schema/sign-in";
import { decodeText } from "@/lib/core/content/encode";
import type { FindingView } from "@/lib/core/findings/finding";
import { auditRef } from "@/lib/features/audit/record-audit";
import { liveBytes } from "@/lib/features/content/live-bytes";
import { findChain } from "@/lib/features/ledger/chains";
import { readRecords } from "@/lib/features/ledger/read-records";
import { type Actor, can } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { type Finding, openFinding } from "./select-findings";

export interface FindingChange {
  position: number;
  at: string;
  /** `acknowledged`, `resolved`, `dismissed`, `reopened` or `assigned`. */
  action: string;
  by: string;
  assignee: string | null;
  /** For those who handle incidents or read the access log, while it is kept. */
  reason: string | null;
}

const SENDERS: Record<string, string> = { key: "An API key", operator: "The local operator", user: "A former member" };

/** Read from the audit chain, so that the page cannot tell another story than the log. */
async function historyOf(ctx: Context, actor: Actor, { row }: Finding): Promise<FindingChange[]> {
  const chain = row.history.length > 0 ? await findChain(ctx.db, auditRef(row.project)) : undefined;
  if (!chain) return [];
  const found = await readRecords(ctx.db, and(eq(records.chain, chain.id), inArray(records.position, row.history)));
  const entries = found.flatMap((record) =>
    record.event.type === "audit" ? [{ ...record, event: record.event }] : [],
  );

  const ids = entries.flatMap(({ sender, event }) => [sender.replace("user:", ""), String(event.details?.assignee)]);
  const people = await ctx.db.orm.select({ id: users.id, name: users.name }).from(users).where(inArray(users.id, ids));
  const nameOf = (id: unknown): string | undefined => people.find((person) => person.id === id)?.name;
  const mayRead = can(actor, "incidents.respond", row.project) || can(actor, "audit.read", row.project);
  const digests = mayRead ? entries.flatMap(({ event }) => event.note?.digest ?? []) : [];
  const notes = await liveBytes(ctx, ctx.db, { chain, state: null }, digests);

  return entries.map(({ position, receivedAt, sender, event }) => {
    const [kind = "", id] = sender.split(":");
    const note = event.note && notes.get(event.note.digest);
    return {
      position,
      at: receivedAt,
      action: event.action.replace("finding.", ""),
      by: nameOf(id) ?? SENDERS[kind] ?? sender,
      assignee: nameOf(event.details?.assignee) ?? null,
      reason: note ? decodeText(note) : null,
    };
  });
}

export async function getFinding(
  ctx: Context,
  actor: Actor,
  id: string,
): Promise<FindingView & { history: FindingChange[] }> {
  const finding = await openFinding(ctx.db, actor, id, "runs.read");
  return { ...finding.view, history: await historyOf(ctx, actor, finding) };
}
