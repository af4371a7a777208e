import { sql } from "drizzle-orm";
import { subjectExportRequest } from "@/lib/core/governance/requests";
import { withoutSubject } from "@/lib/core/governance/scope";
import { canonicalJson } from "@/lib/core/json/canonical";
import { validate } from "@/lib/core/validate";
import { recordAudit } from "@/lib/features/audit/record-audit";
import { streamRecords } from "@/lib/features/ledger/read-records";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { resolveScope } from "@/lib/features/retention/resolve-scope";
import { chainsIn } from "@/lib/features/retention/scopes";
import { findRun } from "@/lib/features/runs/find-run";
import { eventsWithContent } from "@/lib/features/runs/hand-back";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";

/** Few, because each piece of content may be megabytes. */
const RECORDS_AT_ONCE = 50;

async function* linesOf(ctx: Context, actor: Actor, refs: readonly string[], note: string): AsyncGenerator<string> {
  for (const ref of refs) {
    const run = await findRun(ctx.db, ref);
    if (!run) continue;
    await ledgerTransaction(ctx, (tx) =>
      recordAudit(ctx, tx, actor, { action: "subject.exported", target: ref, note }),
    );
    for await (const batch of streamRecords(ctx.db, run.chain)) {
      for (let start = 0; start < batch.length; start += RECORDS_AT_ONCE) {
        const records = batch.slice(start, start + RECORDS_AT_ONCE);
        const events = await eventsWithContent(ctx, ctx.db, run, records);
        for (const [index, { position, receivedAt }] of records.entries()) {
          yield `${canonicalJson({ ref, position, receivedAt, event: events[index] })}\n`;
        }
      }
    }
  }
}

/** Every record of the subject's runs, with the content that is still live, as JSON lines. Each run is audited first. */
export async function exportSubject(ctx: Context, actor: Actor, input: unknown): Promise<AsyncGenerator<string>> {
  authorise(actor, "data.govern");
  const { subject, reason } = validate(subjectExportRequest, input);
  const { scope } = await resolveScope(ctx, actor, { subject }, "content.read");
  const runs = await ctx.db.rows<{ ref: string }>(
    sql`select ref from chains where id in (${chainsIn(actor.project, scope)}) order by id`,
  );
  return linesOf(
    ctx,
    actor,
    runs.map(({ ref }) => ref),
    withoutSubject(reason, subject),
  );
}
