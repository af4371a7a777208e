import { desc } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import type { Context } from "@/lib/server/context";
import { SteadyClock } from "@/lib/server/steady-clock";

/** For a server, which lives long enough to see the system clock jump. */
export async function keepSteadyTime(ctx: Context): Promise<void> {
  const [latest] = await ctx.db.orm.select({ at: runs.lastHeardAt }).from(runs).orderBy(desc(runs.chain)).limit(1);
  ctx.clock = new SteadyClock(ctx.log, latest?.at.getTime());
  ctx.now = ctx.clock.now;
}
