import type { IncomingMessage, ServerResponse } from "node:http";
import { type Context, shareContext } from "@/lib/server/context";
import { packageRoot } from "@/lib/server/settings";
import { securePage } from "./browser-guards";
import { STATIC_PATH, staticFiles } from "./static-files";

export type PageHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Starts Next in this process. With `dev`, it compiles pages as they change. */
export async function startDashboard(
  ctx: Context,
  address: { hostname: string; port: number },
  dev: boolean,
): Promise<PageHandler> {
  process.env.NEXT_TELEMETRY_DISABLED = "1";
  shareContext(ctx);
  const { default: next } = await import("next");
  const app = next({ dir: packageRoot(), dev, quiet: true, ...address });
  await app.prepare();
  const render = app.getRequestHandler();
  const serveFile = dev ? render : staticFiles();
  return (request, response) => {
    securePage(request, response, { dev, publicUrl: ctx.settings.publicUrl });
    return (request.url?.startsWith(STATIC_PATH) ? serveFile : render)(request, response);
  };
}
