import { sql } from "drizzle-orm";
import type { Permission } from "@/lib/core/access";
import type { Digest } from "@/lib/core/crypto";
import { IntentlogError } from "@/lib/core/errors";
import type { ErasureScope } from "@/lib/core/governance/scope";
import { chainRef } from "@/lib/core/ledger/record";
import { preparerFor } from "@/lib/features/content/preparer";
import { findChain } from "@/lib/features/ledger/chains";
import { actingOn, openRun } from "@/lib/features/runs/find-run";
import { type Actor, authorise } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import { chainsIn, holdersOf } from "./scopes";

/** One of these is set. */
export interface Named {
  ref?: string;
  taskId?: string;
  task?: string;
  subject?: string;
  digest?: Digest;
}

function scopeOf(ctx: Context, project: string, { taskId, task, subject, digest }: Named): ErasureScope {
  if (digest) return { kind: "digest", value: digest };
  if (subject) return { kind: "subject", value: preparerFor(ctx, project).keyedHash("identity", subject) };
  return { kind: "task", value: (taskId ?? task) as string };
}

/** The scope that a request names, and the actor as it acts there. A scope with nothing in it is most likely a typo. */
export async function resolveScope(
  ctx: Context,
  actor: Actor,
  named: Named,
  permission: Permission = "data.govern",
): Promise<{ scope: ErasureScope; acting: Actor }> {
  if (named.ref !== undefined) {
    // People know a run by its id, so that will do wherever it is not also a ref.
    const ref = (await findChain(ctx.db, named.ref)) ? named.ref : chainRef(actor.project, named.ref, sha256);
    const run = await openRun(ctx.db, actor, ref, permission);
    return { scope: { kind: "run", value: ref }, acting: actingOn(actor, run) };
  }
  authorise(actor, permission);
  const scope = scopeOf(ctx, actor.project, named);
  const inScope = named.digest
    ? sql`select from (${holdersOf(named.digest)}) holder where (select project from chains where id = chain) = ${actor.project}`
    : chainsIn(actor.project, scope);
  const found = await ctx.db.rows(sql`${inScope} limit 1`);
  if (found.length === 0) throw new IntentlogError("not_found", `No run of this project has that ${scope.kind}.`);
  return { scope, acting: actor };
}
