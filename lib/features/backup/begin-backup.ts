import { cp } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { sql } from "drizzle-orm";
import { IntentlogError } from "@/lib/core/errors";
import { auditEveryProject } from "@/lib/features/audit/audit-every-project";
import { ledgerTransaction } from "@/lib/features/ledger/transaction";
import { type Actor, requireOperator } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { snapshotFolder } from "./under-way";

/** A backup takes all content out of the store, so each project's audit chain says so. */
export function auditBackup(ctx: Context, actor: Pick<Actor, "kind" | "id">): Promise<void> {
  return ledgerTransaction(ctx, (tx) => auditEveryProject(ctx, tx, actor, { action: "store.backed_up" }));
}

/**
 * Copies the embedded database's files for a backup to read. It has one session, so reading it in place would stop
 * the server for as long as the backup takes. This stops it for as long as the disk takes.
 */
export async function snapshotEmbedded(ctx: Context, actor: Actor): Promise<void> {
  requireOperator(actor);
  if (ctx.db.kind !== "embedded") {
    throw new IntentlogError(
      "conflict",
      "The server on this data directory uses Postgres. Set DATABASE_URL as it has.",
    );
  }
  await auditBackup(ctx, actor);
  await ctx.db.transaction(async (tx) => {
    await tx.rows(sql`checkpoint`);
    const [wal] = await tx.rows<{ first: string; last: string }>(sql`
      select redo_wal_file as first, pg_walfile_name(pg_current_wal_insert_lsn()) as last from pg_control_checkpoint()`);
    const { first, last } = wal as { first: string; last: string };
    const isSpareWal = (path: string): boolean =>
      basename(dirname(path)) === "pg_wal" &&
      /^[0-9A-F]{24}$/.test(basename(path)) &&
      (basename(path) < first || basename(path) > last);
    const from = join(ctx.settings.dataDir, "database");
    await cp(from, snapshotFolder(ctx.settings), { recursive: true, filter: (path) => !isSpareWal(path) }).catch(
      ({ code }: NodeJS.ErrnoException) => {
        throw new IntentlogError("unavailable", `The database could not be copied within the data directory: ${code}.`);
      },
    );
  });
}
