import { type SQL, sql } from "drizzle-orm";
import { digestBytes } from "@/db/columns";
import type { Db } from "@/db/database";
import { erasedNotes } from "@/db/schema/governance";
import type { Digest } from "@/lib/core/crypto";
import { auditRef } from "@/lib/features/audit/record-audit";
import { storedRows, wipe } from "@/lib/features/content/wipe";
import { type Chain, lockChains } from "@/lib/features/ledger/chains";
import { notesErased } from "@/lib/features/retention/decisions";
import { recordDecision } from "@/lib/features/retention/record-decision";
import { serverActor } from "@/lib/server/actor";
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
function notesOfErased({ id, project }: Erasure, audit: Chain): SQL {
  return sql`
    with noted as (
      select substring(rest from '"note":{"digest":"sha256:([0-9a-f]{64})"') as digest,
        substring(rest from '"target":"([^"]*)"}$') as target
      from records where chain = ${audit.id} and rest like '%"note":{%'
    )
    select decode(digest, 'hex') from noted group by digest
    having bool_or(target in (${targetsOf(project, sql`id = ${id}`)}))
      and every(coalesce(target in (${targetsOf(project, sql`true`)}), false))`;
}

/** Erases one batch of the reasons in the audit chain that go with an erasure, and says whether there were any. */
export async function eraseNotes(ctx: Context, tx: Db, erasure: Erasure): Promise<boolean> {
  const { id, project, kind, value } = erasure;
  const ref = auditRef(project);
  const audit = (await lockChains(tx, [{ project, ref }])).get(ref) as Chain;
  const named = kind === "digest" ? sql`or digest = ${digestBytes(value as Digest)}::bytea` : sql``;
  const rows = await storedRows(tx, audit.id, null, sql`(digest in (${notesOfErased(erasure, audit)}) ${named})`);
  if (rows.length === 0) return false;

  await wipe(tx, [audit.id], rows);
  const digests = rows.map(({ digest }) => digest);
  const position = await recordDecision(ctx, tx, serverActor(project), notesErased(id, digests));
  await tx.orm.insert(erasedNotes).values(digests.map((digest) => ({ project, position, digest, erasure: id })));
  return true;
}
