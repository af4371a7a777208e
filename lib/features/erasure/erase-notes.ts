import { type SQL, sql } from "drizzle-orm";
import { digestBytes } from "@/db/columns";
import type { Db } from "@/db/database";
import type { Digest } from "@/lib/core/crypto";
import { notedEntries, wipeNotes } from "@/lib/features/audit/wipe-notes";
import type { Context } from "@/lib/server/context";
import type { Erasure } from "./erase-batch";

/** Selects what notes can be about that these erasures took: their runs, and released holds on what they erased. */
const targetsOf = (project: string, chosen: SQL): SQL => sql`
  with chosen as (select * from erasures where project = ${project} and ${chosen}), erased as (
    select ref from chosen join erasure_runs entry on entry.erasure = chosen.id join chains on chains.id = entry.chain
    where entry.status = 'done' and (kind <> 'digest' or chosen.records)
  )
  select ref from erased union all select id from holds
  where project = ${project} and release_position is not null
    and (kind = 'run' and value in (select ref from erased) or (kind, value) in (select kind, value from chosen))`;

/** Selects the digests of notes given for what this erasure took, and for nothing that is still there. */
const notesOfErased = ({ id, project }: Erasure): SQL => sql`
  with noted as (${notedEntries(project)})
  select digest from noted group by digest
  having bool_or(target in (${targetsOf(project, sql`id = ${id}`)}))
    and every(coalesce(target in (${targetsOf(project, sql`true`)}), false))`;

/** Erases one batch of the reasons in the audit chain that go with an erasure, and says whether there were any. */
export function eraseNotes(ctx: Context, tx: Db, erasure: Erasure): Promise<boolean> {
  const { id, project, kind, value } = erasure;
  const named = kind === "digest" ? sql`or digest = ${digestBytes(value as Digest)}::bytea` : sql``;
  return wipeNotes(ctx, tx, project, id, sql`(digest in (${notesOfErased(erasure)}) ${named})`);
}
