import type { Db } from "@/db/database";
import type { Context } from "./context";

const REST_MS = 5_000;

/**
 * Runs a list's or a chart's query on the replica, once that has every commit made before this call. Otherwise, and
 * after any failure there, the primary answers. Never use it to decide access, a resume, or whether content is live.
 */
export async function fromReplica<Result>(ctx: Context, read: (db: Db) => Promise<Result>): Promise<Result> {
  const { replica, db, log, metrics } = ctx;
  if (!replica) return read(db);
  const rest = ctx.shared("replica-rest", () => ({ untilMs: 0 }));
  if (performance.now() >= rest.untilMs) {
    try {
      const cause = await replica.catchUp(db);
      if (cause) throw new Error(cause);
      const result = await read(replica);
      metrics?.listReads.inc({ database: "replica" });
      return result;
    } catch (err) {
      rest.untilMs = performance.now() + REST_MS;
      log.warn({ err }, "The replica is passed over for a while");
    }
  }
  metrics?.listReads.inc({ database: "primary" });
  return read(db);
}
