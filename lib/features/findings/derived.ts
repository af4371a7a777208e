import { eq, inArray, sql } from "drizzle-orm";
import { arrayOf } from "@/db/database";
import { findingScans, findings } from "@/db/schema/findings";
import { tracers } from "@/lib/features/origins/tracer";
import type { Derived } from "@/lib/server/derived";
import { rebuildFindings } from "./rebuild-findings";
import { markDue } from "./scan-queue";
import { readers } from "./scan-run";

export const derivedFindings: Derived = {
  name: "findings",

  /** Stored findings hold no content. Only the origin index does, and that is in memory. */
  async purge(ctx, tx, chain, gone) {
    tracers(ctx).forget(chain);
    if (gone === "content") return;
    readers(ctx).forget(chain);
    await tx.orm.delete(findings).where(eq(findings.chain, chain));
    await tx.orm.delete(findingScans).where(eq(findingScans.chain, chain));
  },

  /** Each run is read from its start at its next turn or when it is asked for. Its findings keep their ids. */
  async rebuild(ctx, tx, chains) {
    for (const chain of chains) tracers(ctx).forget(chain);
    await markDue(ctx, tx, sql`select unnest(${arrayOf(chains, "bigint")})`);
    await tx.orm
      .update(findingScans)
      .set({ generation: sql`generation + 1` })
      .where(inArray(findingScans.chain, chains));
  },

  finishRebuild: rebuildFindings,
};
