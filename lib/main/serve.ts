import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { createApi } from "@/lib/api/api";
import { IntentlogError } from "@/lib/core/errors";
import { operatorTokenOf } from "@/lib/features/access/authenticate";
import { bringLogUpToDate } from "@/lib/features/log/keep-log";
import { createSetUpLink } from "@/lib/features/projects/set-up";
import type { Context } from "@/lib/server/context";
import { startJobs } from "@/lib/server/jobs";
import { Load } from "@/lib/server/load";
import { type PageHandler, startDashboard } from "./dashboard";
import { JOBS } from "./jobs";
import { announceWhileAlive } from "./live-server";

const DRAIN_MS = 10_000;

export interface ServeOptions {
  host: string;
  port: number;
  /** `off` serves the API alone. */
  dashboard: "built" | "dev" | "off";
}

export interface RunningServer {
  url: string;
  /** Present until there is an administrator. */
  setUpUrl: string | null;
  /** Finishes the requests under way. The caller closes the context. */
  close(): Promise<void>;
}

function localUrl({ address, port }: AddressInfo): string {
  const host = address === "0.0.0.0" || address === "::" ? "127.0.0.1" : address;
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
}

/** Serves the API itself, since a Next route costs many times more for a small request, and hands all else to Next. */
export async function serve(ctx: Context, { host, port, dashboard }: ServeOptions): Promise<RunningServer> {
  const api = createApi(ctx);
  const serveApi = getRequestListener((request, node) => api(request, node as Parameters<typeof api>[1]));
  let servePage: PageHandler | undefined;
  const load = new Load();

  // An import or a verification may take as long as it needs.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 65_000 }, (request, response) => {
    response.once("close", load.begin());
    if (!servePage) return void response.writeHead(503, { "retry-after": "1" }).end();
    const handler = /^\/(?:api|v1)\//.test(request.url ?? "") ? serveApi : servePage;
    handler(request, response).catch((err: unknown) => {
      ctx.log.error({ err }, "A request failed");
      response.destroy();
    });
  });
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === "EADDRINUSE" ? "the port is in use. Choose another with --port" : error.message;
    throw new IntentlogError("unavailable", `Cannot listen on ${host}:${port}: ${cause}.`);
  });

  const address = server.address() as AddressInfo;
  const url = localUrl(address);
  ctx.baseUrl = ctx.settings.publicUrl ?? url;
  const setUpPath = await createSetUpLink(ctx);
  const pages =
    dashboard === "off"
      ? serveApi
      : await startDashboard(ctx, { hostname: host, port: address.port }, dashboard === "dev");
  servePage = pages;
  const withdraw = await announceWhileAlive(ctx.settings.dataDir, { url, operatorToken: operatorTokenOf(ctx) });
  const stopJobs = startJobs(ctx, JOBS, load);

  return {
    url,
    setUpUrl: setUpPath && ctx.baseUrl + setUpPath,
    async close() {
      withdraw();
      const closed = once(server.close(), "close");
      const closeIdle = setInterval(() => server.closeIdleConnections(), 50);
      const giveUp = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await Promise.all([closed, stopJobs()]);
      clearInterval(closeIdle);
      clearTimeout(giveUp);
      await bringLogUpToDate(ctx).catch((err: unknown) => ctx.log.error({ err }, "The log is left for the next start"));
    },
  };
}
