import { type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { erasedNotes } from "@/db/schema/governance";
import { storedRows, wipe } from "@/lib/features/content/wipe";
import { type Chain, lockChains } from "@/lib/features/ledger/chains";
import { notesErased } from "@/lib/features/retention/decisions";
import { recordDecision } from "@/lib/features/retention/record-decision";
import { serverActor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { auditRef } from "./record-audit";

/** Selects `digest, action, target` for each entry of the project's audit chain that has a note. */
export const notedEntries = (project: string): SQL => sql`
  select decode(substring(rest from '"note":{"digest":"sha256:([0-9a-f]{64})"'), 'hex') as digest,
    substring(rest from '^{"action":"([^"]*)"') as action, substring(rest from '"target":"([^"]*)"}$') as target
  from records where chain = (select id from chains where ref = ${auditRef(project)}) and rest like '%"note":{%'`;

/** Removes one batch of the audit chain's notes, on record, and says whether there were any. */
export async function wipeNotes(ctx: Context, tx: Db, project: string, erasure: string, where: SQL): Promise<boolean> {
  const ref = auditRef(project);
  const audit = (await lockChains(tx, [{ project, ref }])).get(ref) as Chain;
  const rows = await storedRows(tx, audit.id, null, where);
  if (rows.length === 0) return false;

  await wipe(tx, [audit.id], rows);
  const digests = rows.map(({ digest }) => digest);
  const position = await recordDecision(ctx, tx, serverActor(project), notesErased(erasure, digests));
  await tx.orm.insert(erasedNotes).values(digests.map((digest) => ({ project, position, digest, erasure })));
  return true;
}
