import { sql } from "drizzle-orm";
import { Hono } from "hono";
import { IntentlogError } from "@/lib/core/errors";
import { availabilityOf, databaseOutage } from "@/lib/server/availability";
import type { Context } from "@/lib/server/context";
import { secretDigest } from "@/lib/server/crypto";
import { headersFor, json } from "./respond";

async function requireWritableDatabase({ db }: Context): Promise<void> {
  const [row] = await db.rows<{ isStandby: boolean }>(sql`select pg_is_in_recovery() as "isStandby"`);
  if (row?.isStandby) throw databaseOutage();
}

function requireMetricsToken({ settings: { metricsToken } }: Context, authorization = ""): void {
  if (!metricsToken) throw new IntentlogError("not_found", "Metrics are off. Set INTENTLOG_METRICS_TOKEN.");
  if (secretDigest(authorization.replace(/^Bearer +/i, "")) === secretDigest(metricsToken)) return;
  throw new IntentlogError("unauthenticated", "Send INTENTLOG_METRICS_TOKEN as Authorization: Bearer TOKEN.");
}

/** What an orchestrator and Prometheus ask. Overload refuses none of it. */
export function operatingRoutes(ctx: Context): Hono {
  const app = new Hono();
  const availability = availabilityOf(ctx);
  // Anyone may ask, so all who ask at once share one query.
  let asking: Promise<void> | undefined;

  app.get("/health/live", () => json({ status: "ok" }));
  app.get("/health", async () => {
    if (availability.isStopping) throw new IntentlogError("unavailable", "This server is shutting down.");
    asking ??= availability.untilOutage(() => requireWritableDatabase(ctx)).finally(() => (asking = undefined));
    await asking;
    return json({ status: "ok" });
  });
  app.get("/metrics", async (hono) => {
    requireMetricsToken(ctx, hono.req.header("authorization"));
    const { text, contentType } = await (await import("@/lib/features/monitoring/scrape")).scrape(ctx);
    return new Response(text, { headers: headersFor(contentType) });
  });
  return app;
}
