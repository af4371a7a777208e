import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { packageRoot } from "@/lib/server/settings";
import type { PageHandler } from "./dashboard";

export const STATIC_PATH = "/_next/static/";

/** Scripts, styles and fonts, as the build compressed them. Next would compress each again for every visitor. */
export function staticFiles(): PageHandler {
  const app = new Hono();
  app.use(async (hono, next) => {
    await next();
    // A file's name changes with its content.
    if (hono.res.ok) hono.header("cache-control", "public, max-age=31536000, immutable");
  });
  app.get(
    "*",
    serveStatic({
      root: join(packageRoot(), ".next/static"),
      rewriteRequestPath: (path) => path.slice(STATIC_PATH.length),
      precompressed: true,
    }),
  );
  return getRequestListener(app.fetch);
}
